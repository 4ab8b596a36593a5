// Sends a change to the scorepad, and asks first if the server says that it upsets what followed.

import { command, told } from "../api.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../notices.js";

const MOST_MOVES = 2;
const ABOUT_MOVES = /^“|^\d+ more moves/;

const bullets = (lines) =>
  h(
    "ul",
    { class: "bullets" },
    lines.map((line) => h("li", {}, line)),
  );

/** The totals are what people choose by, so a long list of moves is folded away. */
function outline(lines) {
  const moves = lines.filter((line) => ABOUT_MOVES.test(line));
  if (moves.length <= MOST_MOVES) return bullets(lines);
  return [
    bullets(lines.filter((line) => !moves.includes(line))),
    h("details", {}, h("summary", {}, "The moves that change"), bullets(moves)),
  ];
}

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
      h("button", { class: n === 0 && "primary", onclick: proceed }, label),
      outline(consequences),
    );
  }

  closeDialog();
  told(
    command(body).then(done, (refusal) => {
      const conflict = refusal.details;
      if (!conflict?.consequences) throw refusal;
      const ways = choices(conflict).map((one, n) => choice(one, n, conflict.version));
      openDialog(
        "This changes what followed",
        h("div", { class: "ways" }, ways),
        h("button", { onclick: closeDialog }, "Leave it as it was"),
      ).classList.toggle("narrow", ways.length === 1);
    }),
  );
}
