// Passes the server's callouts on to screen readers, to toasts, to sounds, and to the spoken caller.

import { recall, remember } from "./device.js";
import { $ } from "./dom.js";
import { toast } from "./notices.js";
import { play } from "./sounds.js";
import { announce, state } from "./state.js";

const GESTURES = ["click", "keydown"];
// Apple's joke voices, and its oldest robotic ones.
const NOVELTY = new RegExp(
  "\\b(eloquence|Albert|Bad ?News|Bahh|Bells|Boing|Bubbles|Cellos|Deranged|Eddy|Flo|Fred|" +
    "Good ?News|Grandma|Grandpa|Hysterical|Jester|Junior|Kathy|Organ|Princess|Ralph|Reed|Rocko|" +
    "Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\\b",
);
let heard = null;

export const caller = {
  available: "speechSynthesis" in window,
  on: recall("caller", false),
  toggle() {
    caller.on = !caller.on;
    remember("caller", caller.on);
    speak(caller.on ? "The caller is on." : "");
    announce();
  },
};

// iOS speaks only once speech has started inside a tap, and a reload forgets that it has.
function unlockSpeech() {
  if (!caller.on || !caller.available) return;
  speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  for (const event of GESTURES) document.removeEventListener(event, unlockSpeech, true);
}
for (const event of GESTURES) document.addEventListener(event, unlockSpeech, true);

/** Safari calls every voice the default, the singing and whispering ones too. */
function ordinary(voices) {
  const plain = voices.filter((voice) => !NOVELTY.test(`${voice.voiceURI} ${voice.name}`));
  const defaults = plain.filter((voice) => voice.default);
  if (defaults.length === 1) return defaults[0];
  return plain.find((voice) => voice.lang === navigator.language) ?? plain[0];
}

export function speak(text) {
  if (!caller.available) return;
  speechSynthesis.cancel(); // An old score must not be read out after its correction.
  if (!text) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = "en";
  // Some voices are a web service, which would be sent the players' names.
  const voices = speechSynthesis.getVoices();
  const local = voices.filter((voice) => voice.localService);
  const english = local.filter((voice) => voice.lang.startsWith("en"));
  if (voices.length && !local.length) {
    caller.on = false;
    toast("This browser has only online voices, which the caller does not use.");
    return;
  }
  utterance.voice = ordinary(english) ?? english[0] ?? ordinary(local) ?? local[0] ?? null;
  speechSynthesis.speak(utterance);
}

export function followCallouts() {
  const { callouts, serial } = state.table;
  const news =
    heard?.run === state.server.run ? callouts.filter(({ id }) => id > heard.serial) : [];
  heard = { run: state.server.run, serial };
  for (const { text, mood, sound } of news) {
    if (mood === "trouble" || mood === "aside") toast(text, mood);
    if (sound) play(sound);
  }
  const said = news
    .filter(({ mood }) => mood !== "trouble")
    .map(({ text }) => text)
    .join(" ");
  if (!said) return;
  $("#said").textContent = said;
  if (caller.on) speak(said);
}
