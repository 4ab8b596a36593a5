// Earlier games: the list, and one game's scorepad.

import { send } from "../api.js";
import { chancesChart } from "../charts.js";
import { h } from "../dom.js";
import { mend } from "../game/mend.js";
import { playerCards } from "../game/scoreboard.js";
import { scorepad } from "../game/scorepad.js";
import { icon } from "../icons.js";
import { confirmFirst, sentence } from "../notices.js";
import { colourOf, result } from "../players.js";
import { state } from "../state.js";
import { download, heading, load } from "./parts.js";

const PAGE = 20;

export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

async function resume(game) {
  if (await send({ type: "resume", game })) location.hash = "#/";
}

export function gameRow(game, deleted) {
  const erase = () =>
    confirmFirst(
      "Delete this game?",
      "Its scores and pictures cannot be brought back.",
      "Delete",
      () => send({ type: "delete_game", game: game.id }).then(deleted),
    );
  return h(
    "li",
    { class: "card row game-row" },
    game.error
      ? h("p", { class: "grow" }, sentence(game.error))
      : h(
          "a",
          { class: "grow", href: `#/history/${game.id}` },
          h(
            "span",
            { class: "row" },
            game.players.map(({ name, total }, n) =>
              h(
                "span",
                { class: "key", style: colourOf(n) },
                h("bdi", {}, name),
                h("b", {}, total),
              ),
            ),
          ),
          h(
            "small",
            {},
            `${when(game.updated)} · ${game.over ? result(game.winners) : "Unfinished"}`,
          ),
        ),
    !game.error &&
      !game.over &&
      h("button", { onclick: () => resume(game.id) }, icon("play"), "Resume"),
    deleted &&
      h(
        "button",
        { class: "quiet", "aria-label": `Delete game ${game.id}`, onclick: erase },
        icon("bin"),
      ),
  );
}

export function historyPage(id) {
  if (id) return gameRecord(Number(id));
  const list = h("div", { class: "stack" });
  const show = (offset) =>
    load(list, `/games?limit=${PAGE}&offset=${offset}`, ({ games, total }) => [
      h(
        "ul",
        { class: "stack" },
        games.map((game) => gameRow(game, () => show(games.length > 1 ? offset : 0))),
      ),
      total === 0 && h("p", { class: "card" }, "No games yet."),
      h(
        "div",
        { class: "row" },
        offset > 0 && h("button", { onclick: () => show(offset - PAGE) }, "Newer"),
        offset + PAGE < total && h("button", { onclick: () => show(offset + PAGE) }, "Older"),
      ),
    ]);
  show(0);
  return { element: h("div", { class: "page slim stack" }, heading("History"), list) };
}

function gameRecord(id) {
  const body = h("div", { class: "stack record" });
  const playing = () => (state.table.game?.id === id ? state.table.game : null);
  let version = null;

  const draw = (game) => [
    h("ol", { class: "players" }, playerCards(game)),
    h(
      "div",
      { class: "row" },
      h("p", { class: "grow muted" }, `${when(game.started)} · to ${game.rules.target}`),
      !playing() &&
        h("button", { onclick: () => resume(id) }, icon("play"), game.over ? "Reopen" : "Resume"),
      h("a", { class: "button", href: `#/stats/${id}` }, icon("stats"), "Statistics"),
      download("CSV", `/games/${id}/export?format=csv`),
    ),
    chancesChart(id),
    h(
      "ol",
      { class: "scorepad" },
      game.turns.length > 0 && scorepad(game, playing() && ((move) => mend(game, move))),
    ),
  ];
  return {
    element: h(
      "div",
      { class: "page slim stack" },
      heading(`Game ${id}`, h("a", { class: "button", href: "#/history" }, "All games")),
      body,
    ),
    update() {
      if (version === playing()?.version) return;
      version = playing()?.version;
      load(body, `/games/${id}`, draw);
    },
  };
}
