// One line that says what the game is waiting for, or else what happened last.

import { unanswered } from "../api.js";
import { h, redraw } from "../dom.js";

const HALTS = {
  teaching: "Paused while someone is teaching",
  paused: "Paused: nothing is counted",
  setting_up: "Paused while someone sets up a new game or the camera",
};

export function createTicker() {
  const element = h("p", { class: "ticker" });

  function update({ halt, photos, waiting, callouts, seats }) {
    const pending = [
      (photos.length > 0 || unanswered.includes("photo")) && "Reading the photo…",
      waiting.length > 0 && `Up next: ${waiting.map(({ text }) => text).join(", ")}`,
      HALTS[halt],
    ].filter(Boolean);
    // Drawn from an attribute, since screen readers have been told already.
    const said = callouts
      .filter(({ mood, text }) => !["ask", "trouble"].includes(mood) && text !== seats?.notice)
      .at(-1);
    element.dataset.said = said?.text ?? "";
    redraw(element, pending, () => pending.length > 0 && h("span", {}, pending.join(" · ")));
  }
  return { element, update };
}
