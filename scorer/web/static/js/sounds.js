// Short tunes, made here, each distinct enough to play by with the screen out of sight.

import { isOwnComputer, recall, remember } from "./device.js";
import { announce } from "./state.js";

const GAP = 0.08;
const LONGEST_WAIT = 1.5;
const GESTURES = ["pointerup", "keydown"];

/** A tune is a wave and its notes: `[hertz, seconds]`, or `[hertz, seconds, hertz to slide to]`. */
export const TUNES = {
  throw: ["sine", [880, 0.12]],
  bank: ["square", [988, 0.07], [1319, 0.28]],
  pig_out: ["triangle", [392, 0.2, 370], [311, 0.4, 262]],
  oinker: ["sawtooth", [150, 0.14, 95], [165, 0.14, 100], [140, 0.4, 65]],
  question: ["sine", [440, 0.14], [440, 0.3, 700]],
  right: ["triangle", [660, 0.09], [990, 0.18]],
  rare: ["sine", ...[1047, 1319, 1568, 2093, 1568].map((hertz) => [hertz, 0.07]), [2093, 0.3]],
  win: ["triangle", [523, 0.14], [659, 0.14], [784, 0.14], [1047, 0.26], [784, 0.14], [1047, 0.6]],
};
const LOUDNESS = { sine: 0.35, triangle: 0.4, square: 0.08, sawtooth: 0.18 };

let audio = null;
let freeAt = 0;

/** Only the game's own computer begins with them on, or every phone would chime in. */
export const sounds = {
  on: recall("sounds", isOwnComputer),
  toggle() {
    remember("sounds", (sounds.on = !sounds.on));
    wake();
    play("throw");
    announce();
  },
};

// Browsers make no sound before a tap or a key.
function wake() {
  if (!sounds.on || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}
for (const event of GESTURES) document.addEventListener(event, wake, true);

/** After the tune that is playing. One that would come too late to mean anything is left out. */
export function play(name) {
  if (!sounds.on || !audio || freeAt > audio.currentTime + LONGEST_WAIT) return;
  const [type, ...notes] = TUNES[name];
  let time = Math.max(freeAt, audio.currentTime);
  for (const [frequency, seconds, slide] of notes) {
    const [voice, volume] = [new OscillatorNode(audio, { type, frequency }), new GainNode(audio)];
    voice.frequency.setValueAtTime(frequency, time);
    if (slide) voice.frequency.exponentialRampToValueAtTime(slide, time + seconds);
    volume.gain.setValueAtTime(0, time);
    volume.gain.linearRampToValueAtTime(LOUDNESS[type], time + 0.01);
    volume.gain.setTargetAtTime(0, time + 0.6 * seconds, seconds / 10);
    voice.connect(volume).connect(audio.destination);
    voice.start(time);
    voice.stop((time += seconds));
  }
  freeAt = time + GAP;
}
