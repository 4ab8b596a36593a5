// Throws that are entered by hand.

import { aimAt, send } from "../api.js";
import { closeDialog, openDialog } from "../notices.js";
import { bare, posePad } from "../throws.js";

/** The next throw of this turn, so that one which the camera or a phone counts first counts once. */
export const nextThrow = () => aimAt("turn", "latest_throw");

export const throwByHand = (thrown, target = nextThrow()) =>
  send({ type: "throw", throw: bare(thrown), ask: true }, target);

/** Asks for a throw in a dialog. Returns its pad. */
export function enterThrow(title, pick, ...classes) {
  const pad = posePad((thrown) => {
    closeDialog();
    pick(thrown);
  });
  const dialog = openDialog(title, pad.element);
  dialog.classList.add(...classes);
  dialog.addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !pad.press(event.key))
      return;
    event.preventDefault(); // The dialog may have closed, and the game must not take the key too.
  });
  return pad;
}
