// "That went wrong": keeps the last seconds of video, with what really happened.

import { request, told } from "../api.js";
import { h } from "../dom.js";
import { closeDialog, openDialog, toast } from "../notices.js";
import { bare } from "../throws.js";
import { enterThrow } from "./enter.js";

const MISHAPS = {
  missed: "It missed a throw",
  phantom: "It counted something that was no throw",
  misread: "It misread a throw",
  other: "Something else",
};

export async function reportMishap() {
  // The video is set aside at once, since explaining takes longer than it lasts.
  if (!(await told(request("/went-wrong/clip", "POST")))) return;
  const note = h("input", { type: "text", maxlength: 500 });

  async function save(what, thrown) {
    closeDialog();
    const mishap = { what, throw: thrown && bare(thrown), note: note.value };
    const saved = await told(request("/went-wrong", "POST", mishap));
    if (saved) toast(`Saved in the data folder as ${saved.file}`, "note");
  }

  const choose = (what) =>
    what === "missed" || what === "misread"
      ? enterThrow("What was the throw?", (thrown) => save(what, thrown))
      : save(what);

  openDialog(
    "What went wrong?",
    h(
      "p",
      {},
      "Saves the last 20 seconds of video on the game’s computer, and sends nothing. ",
      "The score stays as it is.",
    ),
    h("label", { class: "stack" }, "A note, if you like", note),
    Object.entries(MISHAPS).map(([what, text]) =>
      h("button", { onclick: () => choose(what) }, text),
    ),
  ).classList.add("narrow");
}
