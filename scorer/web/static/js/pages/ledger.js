// A game's turns from the first, each with what it did to the totals, so that they add up.

import { h } from "../dom.js";
import { moveChip } from "../game/scorepad.js";
import { colourOf } from "../players.js";

const ENDINGS = {
  pig_out: "Pig Out",
  oinker: "Oinker",
  piggyback: "Piggyback",
  skipped: "skipped",
  lapsed: "not banked",
  banked: "banks",
  open: "still throwing",
};

function reason({ cause, player }, turn) {
  const threw = player === turn.player;
  return {
    bank: "banks",
    oinker: ENDINGS[turn.ending],
    right_call: threw ? "pays the call" : "called it right",
    wrong_call: threw ? "wins the call" : "called it wrong",
  }[cause];
}

const signed = (points) => (points > 0 ? `+${points}` : points < 0 ? `−${-points}` : "");

/** `tap` is given the number of a move to mend, if the game is on the table. */
export function ledger(game, tap) {
  if (!game.turns.length) return h("p", { class: "card" }, "Nothing has been thrown yet.");

  const line = ({ player, points, total }, words) =>
    h(
      "li",
      { style: colourOf(game.players[player]) },
      h("bdi", {}, game.players[player]?.name),
      h("span", { class: "why" }, words),
      h("span", { class: "change" }, signed(points)),
      h("b", { class: "running" }, h("span", { class: "unseen" }, "making "), total),
    );

  function row(turn, number) {
    const changes = game.ledger[number];
    const ended = changes.some(({ cause }) => cause === "bank" || cause === "oinker");
    return h(
      "li",
      { class: "card", style: colourOf(game.players[turn.player]) },
      h(
        "div",
        { class: "thrown" },
        h("h3", {}, h("small", {}, number + 1), h("bdi", {}, game.players[turn.player]?.name)),
        h(
          "div",
          { class: "moves" },
          turn.moves.map((move) => moveChip(move, tap)),
        ),
      ),
      h(
        "ul",
        { class: "changes" },
        changes.map((change) => line(change, reason(change, turn))),
        !ended && line({ ...turn, points: 0 }, ENDINGS[turn.ending]),
      ),
    );
  }
  return h("ol", { class: "ledger" }, game.turns.map(row));
}
