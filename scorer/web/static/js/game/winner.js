import { send } from "../api.js";
import { chancesChart } from "../charts.js";
import { h } from "../dom.js";
import { colourOf, result } from "../players.js";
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

export const winnerCard = (game) => [
  h("div", { class: "confetti", "aria-hidden": "true" }, Array.from({ length: CONFETTI }, scrap)),
  h(
    "h1",
    { style: colourOf(game.winners[0] ?? 0) },
    h("img", { src: "/static/pig.svg", alt: "" }),
    result(game.winners.map((player) => game.players[player].name)),
  ),
  chancesChart(game.id),
  h(
    "div",
    { class: "row answers" },
    h(
      "button",
      { class: "primary", onclick: () => send({ type: "rematch" }) },
      state.server.demo ? "Watch again" : "Rematch",
    ),
    h("a", { class: "button", href: "#/new" }, "New game"),
    h("a", { class: "button", href: `#/stats/${game.id}` }, "Statistics"),
  ),
];
