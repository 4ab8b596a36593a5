// Corrects, strikes out or hands over a move on the scorepad.

import { command, request, told } from "../api.js";
import { crops } from "../crops.js";
import { h } from "../dom.js";
import { closeDialog, openDialog } from "../notices.js";
import { bare, throwCard, throwGrid } from "../throws.js";

const LIKELIEST = 4;

export async function mend(game, number) {
  const move = await told(request(`/games/${game.id}/moves/${number}`));
  if (!move) return;
  const edit = (type, more) => submit({ type, move: number, ...more });
  const strike = h("button", { class: "danger", onclick: () => edit("remove") }, "Strike it out");
  if (move.kind !== "thrown") {
    openDialog(
      move.text,
      move.counts ? strike : h("p", {}, "This move does not count."),
    ).classList.add("narrow");
    return;
  }
  const correct = (thrown) => edit("correct", { throw: bare(thrown) });
  const ranked = move.pigs.length ? LIKELIEST : 0;
  openDialog(
    "What was it really?",
    h(
      "div",
      { class: "row seen" },
      crops(move),
      h(
        "div",
        { class: "stack grow" },
        h("p", {}, move.text),
        h(
          "div",
          { class: "row" },
          (!move.counts || ranked > 0) &&
            h(
              "button",
              { onclick: () => correct(move.throw) },
              move.counts ? "That is right" : "Put it back",
            ),
          move.counts &&
            game.players.length > 1 &&
            h("button", { onclick: () => edit("hand_over") }, "This was the next player's throw"),
          move.counts && strike,
        ),
      ),
    ),
    ranked > 0 &&
      h(
        "div",
        { class: "throw-grid likeliest" },
        move.alternatives
          .slice(0, ranked)
          .map((thrown, n) => throwCard(thrown, correct, { first: n === 0 })),
      ),
    throwGrid(move.alternatives.slice(ranked), correct),
  ).classList.add("wide");
}

function submit(edit) {
  closeDialog();
  told(
    command(edit).catch((refusal) => {
      if (!refusal.details?.consequences) throw refusal;
      askFirst(edit, refusal.details);
    }),
  );
}

function askFirst(edit, { version, consequences, if_reassigned }) {
  const option = (lines, label, reassign) =>
    h(
      "div",
      { class: "card stack" },
      h(
        "ul",
        { class: "bullets" },
        lines.map((line) => h("li", {}, line)),
      ),
      h(
        "button",
        {
          class: !reassign && "primary",
          autofocus: !reassign,
          onclick: () => submit({ ...edit, reassign, version, confirmed: true }),
        },
        label,
      ),
    );
  const choice = if_reassigned.length > 0;
  openDialog(
    "This changes what followed",
    option(consequences, choice ? "Keep later throws with who threw them" : "Change it", false),
    choice && option(if_reassigned, "Deal later turns out in seating order", true),
    h("button", { onclick: closeDialog }, "Leave it as it was"),
  ).classList.add("narrow");
}
