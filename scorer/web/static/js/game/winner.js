import { aimAt, send } from "../api.js";
import { chancesChart } from "../charts.js";
import { h } from "../dom.js";
import { colourOf, listed, named } from "../players.js";
import { state } from "../state.js";

const CONFETTI = 36;

const scrap = (_, n) =>
  h("i", {
    style: {
      ...colourOf(n),
      left: `${Math.random() * 100}%`,
      "animation-delay": `${Math.random() * 1.5}s`,
      "--spin": `${Math.random() * 4 - 2}turn`,
    },
  });

/** The demo's video shows the same player starting every time. */
export const rematch = () => send({ type: "rematch", same_first: state.server.demo }, aimAt());

function headline({ winners, players }) {
  if (!winners.length) return h("h1", {}, "Game over");
  const names = listed(winners.map((player) => players[player].name));
  return named("h1", names, winners.length > 1 ? " share the win!" : " wins!");
}

export const winnerCard = (game) => [
  h("div", { class: "confetti", "aria-hidden": "true" }, Array.from({ length: CONFETTI }, scrap)),
  h(
    "div",
    { class: "headline", style: colourOf(game.winners[0] ?? 0) },
    h("img", { src: "/static/pig.svg", alt: "" }),
    headline(game),
  ),
  chancesChart(game.id),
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
  ),
];
