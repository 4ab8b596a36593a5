// Corrects, strikes out or hands over a move on the scorepad.

import { request, told } from "../api.js";
import { crops } from "../crops.js";
import { h } from "../dom.js";
import { openDialog, toast } from "../notices.js";
import { askWhichIsWhich } from "../pages/which-pig.js";
import { bare, throwCard, throwGrid } from "../throws.js";
import { sendOrAsk } from "./consequences.js";

const LIKELIEST = 4;

export async function mend(game, number) {
  const move = await told(request(`/games/${game.id}/moves/${number}`));
  if (!move) return;
  if (game.players[move.player]?.computer && move.kind !== "called")
    return toast("The computer’s moves cannot be changed.", "note");
  const edit = (type, more, done) =>
    sendOrAsk(
      { type, game: game.id, move: number, stamp: move.stamp, ...more },
      (conflict) => choices(conflict, game.players[move.player]?.name),
      done,
    );
  const strike = h("button", { class: "danger", onclick: () => edit("remove") }, "Strike it out");
  if (move.kind !== "thrown") {
    openDialog(
      move.text,
      move.counts ? strike : h("p", {}, "This move does not count."),
    ).classList.add("narrow");
    return;
  }
  const correct = (thrown) => edit("correct", { throw: bare(thrown) }, () => askWhichIsWhich());
  const ranked = move.pigs.length ? LIKELIEST : 0;
  openDialog(
    "What was it really?",
    h(
      "div",
      { class: "seen" },
      crops(move),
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
        move.counts && strike,
        move.counts &&
          game.players.filter(({ computer }) => !computer).length > 1 &&
          h("button", { onclick: () => edit("hand_over") }, "This was the next player's throw"),
      ),
    ),
    ranked > 0 &&
      h(
        "div",
        { class: "throw-grid likeliest" },
        move.alternatives.slice(0, ranked).map((thrown) => throwCard(thrown, correct)),
      ),
    throwGrid(move.alternatives.slice(ranked), correct),
  ).classList.add("wide");
}

function choices({ consequences, if_reassigned, if_given_back, if_banked_late }, name) {
  const confirmed = true;
  if (if_banked_late.length) {
    return [
      [`${name}’s bank was tapped late`, if_banked_late, { confirmed, late_bank: true }],
      [`${name} never banked: later turns all move on`, consequences, { confirmed }],
    ];
  }
  if (if_given_back.length) {
    return [
      [`Give the turn back to ${name}`, if_given_back, { confirmed, give_back: true }],
      ["Keep later throws with who threw them", consequences, { confirmed }],
    ];
  }
  if (!if_reassigned.length) return [["Change it", consequences, { confirmed }]];
  return [
    ["Keep later throws with who threw them", consequences, { confirmed }],
    ["Deal later turns out in seating order", if_reassigned, { confirmed, reassign: true }],
  ];
}
