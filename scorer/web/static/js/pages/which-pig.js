// Players name a throw's two poses, but not which pig has which. If the model cannot tell, this asks.

import { request, told } from "../api.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../notices.js";
import { poseLabel, posePicture } from "../throws.js";
import { snapshot } from "./snapshot.js";

const JUST_NOW_S = 20;
const asked = new Set();

/** Resolves to null if the server refuses. */
export const setPoses = (id, poses) => told(request(`/examples/${id}/poses`, "PUT", { poses }));

export function whichPigDialog(example, answered = () => {}) {
  // The rarer pose is the easier to spot.
  const [pose, other] = example.pair[0].startsWith("side_")
    ? [...example.pair].reverse()
    : example.pair;
  async function answer(number) {
    closeDialog();
    await setPoses(example.id, number === 0 ? [pose, other] : [other, pose]);
    answered();
  }
  const choice = (number) =>
    h(
      "button",
      { onclick: () => answer(number) },
      snapshot(example, `Pig ${number + 1}`, number),
      "This one",
    );
  openDialog(
    `Which pig is the ${poseLabel(pose)}?`,
    h(
      "div",
      { class: "row which-pose" },
      posePicture(pose),
      h("p", { class: "grow" }, "The score is right already. This only helps it learn your pigs."),
    ),
    h("div", { class: "which-pig" }, choice(0), choice(1)),
    h("button", { class: "quiet", onclick: closeDialog }, "Ask me later, on the Teach page"),
  ).classList.add("narrow");
}

/** Call after a correction. It never interrupts another dialog. */
export async function askWhichIsWhich() {
  const found = await request(`/examples/questions?within=${JUST_NOW_S}`).catch(() => null);
  const example = found?.examples[0];
  if (!example || asked.has(example.saved) || document.querySelector("dialog[open]")) return;
  asked.add(example.saved);
  whichPigDialog(example);
}
