import { aimAt, send } from "../api.js";
import { chancesChart } from "../charts.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { pigOf } from "../pigs.js";
import { colourOf, listed, named } from "../players.js";
import { state } from "../state.js";
import { confetti } from "./moments.js";
import { createStory } from "./story.js";

/** The demo's video shows the same player starting every time. */
export const rematch = () => send({ type: "rematch", same_first: state.server.demo }, aimAt());

function headline({ winners, players }) {
  if (!winners.length) return h("h1", {}, "Game over");
  const names = listed(winners.map((player) => players[player].name));
  return named("h1", names, winners.length > 1 ? " share the win!" : " wins!");
}

export function winnerCard(game) {
  const [winner, story] = [game.players[game.winners[0] ?? 0], createStory(game)];
  return [
    confetti(),
    h("div", { class: "headline", style: colourOf(winner) }, pigOf(winner), headline(game)),
    h("div", { class: "tale", tabindex: 0 }, story.element, chancesChart(game)),
    h(
      "div",
      { class: "row answers" },
      h(
        "button",
        { class: "primary", onclick: rematch },
        state.server.demo ? "Watch again" : "Rematch",
      ),
      h("a", { class: "button", href: "#/new" }, "New game"),
      h("a", { class: "button", href: `#/stats/${game.id}` }, "Statistics"),
      h(
        "button",
        { "aria-label": "Save as a picture", title: "Save as a picture", onclick: story.save },
        icon("download"),
      ),
    ),
  ];
}
