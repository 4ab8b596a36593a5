// The turns so far, the latest first. In the game being played, every move can be tapped to mend it.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { colourOf } from "../players.js";
import { isBust, throwPicture } from "../throws.js";

const ENDINGS = {
  pig_out: "Pig Out",
  oinker: "Oinker",
  piggyback: "Piggyback",
  skipped: "skipped",
  lapsed: "not banked",
};

function face({ kind, throw: thrown }) {
  if (kind === "thrown") return [throwPicture(thrown), h("b", {}, thrown.points)];
  return kind === "called" ? icon("call") : kind === "banked" ? "Bank" : "Skip";
}

export function moveChip(move, tap) {
  const tappable = tap && move.move !== null;
  const label = move.counts ? move.text : `${move.text} (does not count)`;
  return h(
    tappable ? "button" : "span",
    {
      class: [
        "move",
        move.kind,
        !move.counts && "void",
        move.throw && isBust(move.throw) && "bust",
      ],
      title: label,
      "data-target": move.move,
      onclick: tappable && (() => tap(move.move)),
    },
    h("span", { class: "face", role: "img", "aria-label": label }, face(move)),
  );
}

/** While a player is `adding` up, the turn's points are theirs to say. */
export function scorepad(game, tap, adding) {
  if (!game.turns.length)
    return h("li", { class: "muted hint" }, "Every throw appears here. Tap one to correct it.");
  return [...game.turns].reverse().map((turn) =>
    h(
      "li",
      { class: "turn-row", style: colourOf(game.players[turn.player]) },
      h(
        "p",
        {},
        h("bdi", {}, game.players[turn.player]?.name),
        h(
          "span",
          {},
          ENDINGS[turn.ending] ??
            (turn.ending === "open"
              ? `${adding ? "?" : turn.points} so far`
              : `banked ${turn.points}`),
        ),
      ),
      h(
        "div",
        { class: "moves" },
        turn.moves.map((move) => moveChip(move, tap)),
      ),
    ),
  );
}
