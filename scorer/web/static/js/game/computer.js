// The computer's turn, in pictures.

import { h } from "../dom.js";
import { pigOf } from "../pigs.js";
import { colourOf, named } from "../players.js";
import { pointsText, throwPicture } from "../throws.js";

export const isComputerUp = (game) => Boolean(game.players[game.current]?.computer);

export function computerCard(game, isResting) {
  const player = game.players[game.current];
  const thrown = game.throws > 0 && game.last_throw.throw;
  return [
    h(
      "div",
      { class: "headline", style: colourOf(player) },
      pigOf(player),
      named("h2", player.name, isResting ? " waits" : " is throwing"),
    ),
    h("div", { class: "evidence" }, thrown && throwPicture(thrown)),
    thrown && h("p", { class: "thrown" }, thrown.label, " ", h("b", {}, pointsText(thrown))),
  ];
}
