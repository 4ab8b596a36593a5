// Sends a change to the scorepad, and asks first if the server says that it upsets what followed.

import { command, told } from "../api.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../notices.js";

/**
 * `choices(conflict)` lists the ways to go on, the likeliest first, each as `[label, consequences,
 * the fields that choose it]`. `done` is called once the change is made.
 */
export function sendOrAsk(body, choices, done = () => {}) {
  function choice([label, consequences, fields], n, version) {
    const proceed = () => sendOrAsk({ ...body, ...fields, version }, choices, done);
    return h(
      "div",
      { class: "card stack" },
      h(
        "ul",
        { class: "bullets" },
        consequences.map((line) => h("li", {}, line)),
      ),
      h("button", { class: n === 0 && "primary", onclick: proceed }, label),
    );
  }

  closeDialog();
  told(
    command(body).then(done, (refusal) => {
      const conflict = refusal.details;
      if (!conflict?.consequences) throw refusal;
      openDialog(
        "This changes what followed",
        choices(conflict).map((one, n) => choice(one, n, conflict.version)),
        h("button", { onclick: closeDialog }, "Leave it as it was"),
      ).classList.add("narrow");
    }),
  );
}
