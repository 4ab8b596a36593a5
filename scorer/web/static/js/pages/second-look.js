// Before training: the pictures that the model most disagrees with, which may be slips.

import { fill, h } from "../dom.js";
import { closeDialog, openDialog } from "../notices.js";
import { poseLabel } from "../throws.js";
import { caption, snapshot } from "./snapshot.js";
import { setPoses } from "./which-pig.js";

/** `gallery` deletes a picture. `proceed` is called if the user goes on to train. */
export function secondLook(examples, gallery, proceed) {
  function tile(example) {
    const said =
      example.pig === null
        ? caption(example)
        : poseLabel(example.pigs[example.pig].pose) || "A pig";
    const words = h("p", {}, `You said: ${said}`, h("small", {}, example.words));
    const answers = h("div", { class: "row" });
    async function answer(action, outcome) {
      const result = await action;
      if (result) fill(answers, h("p", { class: "muted", role: "status" }, outcome(result)));
    }
    const say = (poses) => answer(setPoses(example.id, poses), (now) => `Kept as ${caption(now)}`);
    const choice = (label, onclick) => h("button", { onclick }, label);
    fill(
      answers,
      choice("I’m right", () => say(example.pigs.map(({ pose }) => pose))),
      example.poses && choice("It’s right", () => say(example.poses)),
      // Deleting such a label changes a score, which the list below the dialog warns of.
      example.origin !== "review" &&
        choice("Delete", () => answer(gallery.discard(example), () => "Deleted")),
    );
    return h("li", {}, snapshot(example, said, example.pig), words, answers);
  }
  const onclick = () => {
    closeDialog();
    proceed();
  };
  openDialog(
    "Are these right?",
    h(
      "p",
      {},
      "It reads these pictures differently from you. If you are right, they are its best lessons. ",
      "If one is a slip, it would learn the slip.",
    ),
    h("ul", { class: "second-look" }, examples.map(tile)),
    h("button", { class: "primary large go-on", onclick }, "Go on and train"),
  ).classList.add("wide");
}
