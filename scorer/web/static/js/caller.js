// Passes the server's callouts on to screen readers, to toasts, and to the spoken caller.

import { recall, remember } from "./device.js";
import { $ } from "./dom.js";
import { toast } from "./notices.js";
import { announce, state } from "./state.js";

const GESTURES = ["click", "keydown"];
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

function speak(text) {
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
  utterance.voice = english.find((voice) => voice.default) ?? english[0] ?? local[0] ?? null;
  speechSynthesis.speak(utterance);
}

export function followCallouts() {
  const { callouts, serial } = state.table;
  const news =
    heard?.run === state.server.run ? callouts.filter(({ id }) => id > heard.serial) : [];
  heard = { run: state.server.run, serial };
  for (const { text, mood } of news) if (mood === "trouble") toast(text);
  const said = news
    .filter(({ mood }) => mood !== "trouble")
    .map(({ text }) => text)
    .join(" ");
  if (!said) return;
  $("#said").textContent = said;
  if (caller.on) speak(said);
}
