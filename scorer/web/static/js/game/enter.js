import { closeDialog, openDialog } from "../notices.js";
import { posePad } from "../throws.js";

/** Asks for a throw in a dialog. Returns its pad. */
export function enterThrow(pick, ...classes) {
  const pad = posePad((thrown) => {
    closeDialog();
    pick(thrown);
  });
  const dialog = openDialog("Enter a throw", pad.element);
  dialog.classList.add(...classes);
  dialog.addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !pad.press(event.key))
      return;
    event.preventDefault(); // The dialog may have closed, and the game must not take the key too.
  });
  return pad;
}
