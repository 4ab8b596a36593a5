// Earlier games: the list, and one game turn by turn.

import { send } from "../api.js";
import { chancesChart } from "../charts.js";
import { h, redraw } from "../dom.js";
import { mend } from "../game/mend.js";
import { playerCards } from "../game/scoreboard.js";
import { icon } from "../icons.js";
import { confirmFirst, sentence } from "../notices.js";
import { colourOf, listed, result } from "../players.js";
import { state } from "../state.js";
import { ledger } from "./ledger.js";
import { download, heading, keptFresh } from "./parts.js";

const PAGE = 20;

export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const names = (game) => listed(game.players.map(({ name }) => name));

export const gameName = (game) =>
  `Game ${game.id}${game.error ? " (damaged)" : `: ${names(game)}`}`;

async function resume(game) {
  if (await send({ type: "resume", game })) location.hash = "#/";
}

function erase(game, deleted) {
  const totals = game.players?.map(({ name, total }) => `${name} ${total}`).join(", ");
  const what = game.error ? "It is damaged" : `${totals}; last played ${when(game.updated)}`;
  const inPlay = state.table.game?.id === game.id ? " It is the game on the table now." : "";
  confirmFirst(
    `Delete game ${game.id}?`,
    `${what}.${inPlay} Its scores and pictures cannot be brought back.`,
    "Delete",
    () => send({ type: "delete_game", game: game.id }).then(deleted),
  );
}

function standing(game) {
  if (game.over) return result(game.winners);
  if (state.table.game?.id === game.id) return "Being played";
  return game.throws ? "Unfinished" : "Not started";
}

const summary = (game) =>
  h(
    "a",
    { class: "grow", href: `#/history/${game.id}` },
    h(
      "span",
      { class: "title" },
      h("b", {}, `Game ${game.id}`),
      h("small", {}, when(game.updated)),
      h("span", { class: ["standing", game.over && "won"] }, standing(game)),
    ),
    h(
      "span",
      { class: "scores" },
      game.players.map(({ name, total }, n) =>
        h(
          "span",
          { class: "key", style: colourOf({ colour: game.colours[n] }) },
          h("bdi", { title: name }, name),
          h("b", {}, total),
        ),
      ),
    ),
  );

/** With `deleted`, it can be deleted, and then calls that. */
export const gameRow = (game, deleted) =>
  h(
    "li",
    { class: "card game-row" },
    game.error
      ? h(
          "p",
          { class: "grow" },
          h("b", {}, `Game ${game.id} is damaged`),
          h("small", {}, "It cannot be opened. Your other games are not affected."),
        )
      : summary(game),
    h(
      "div",
      { class: "row actions" },
      !game.error &&
        !game.over &&
        h("button", { onclick: () => resume(game.id) }, icon("play"), "Resume"),
      deleted &&
        h(
          "button",
          {
            class: "quiet",
            "aria-label": `Delete game ${game.id}`,
            onclick: () => erase(game, deleted),
          },
          icon("bin"),
        ),
    ),
  );

/** A page whose body follows the server's answer at `path()`, and is rebuilt only if that changes. */
function following(top, path, build) {
  const body = h("div", { class: "stack" });
  const fresh = keptFresh(
    path,
    (found) => redraw(body, [found, state.table.game?.id], () => build(found, fresh.refresh)),
    ({ message }) => redraw(body, message, () => h("p", { class: "card" }, sentence(message))),
  );
  return {
    element: h("div", { class: "page slim stack history" }, top, body),
    update: () => fresh.update([state.server.run, state.table.serial]),
    leave: fresh.stop,
  };
}

function gameList() {
  let offset = 0;
  const players = h("a", { class: "button", href: "#/players" }, icon("players"), "Players");
  const path = () => `/games?limit=${PAGE}&offset=${offset}`;
  return following(heading("History", players), path, ({ games, total }, refresh) => {
    const turnTo = (start) => {
      offset = start;
      refresh().then(() => scrollTo(0, 0));
    };
    if (offset > 0 && !games.length) turnTo(0);
    if (total === 0) return h("p", { class: "card" }, "No games yet. Each one is saved here.");
    return [
      h(
        "ul",
        { class: "stack" },
        games.map((game) => gameRow(game, refresh)),
      ),
      h(
        "div",
        { class: "row" },
        offset > 0 && h("button", { onclick: () => turnTo(offset - PAGE) }, "Newer"),
        offset + PAGE < total && h("button", { onclick: () => turnTo(offset + PAGE) }, "Older"),
      ),
    ];
  });
}

function gameRecord(id) {
  const top = heading(`Game ${id}`, h("a", { class: "button", href: "#/history" }, "All games"));
  return following(
    top,
    () => `/games/${id}`,
    (game) => {
      const inPlay = state.table.game?.id === id;
      const { target, hog_call, final_round } = game.rules;
      const about = [
        when(game.started),
        `first to ${target}`,
        hog_call && "Hog Call",
        final_round && "final round",
      ];
      return [
        h("p", { class: "muted" }, about.filter(Boolean).join(" · ")),
        h("ol", { class: "players" }, playerCards(game)),
        h(
          "div",
          { class: "row" },
          !inPlay &&
            h(
              "button",
              { onclick: () => resume(id) },
              icon("play"),
              game.over ? "Reopen" : "Resume",
            ),
          h("a", { class: "button", href: `#/stats/${id}` }, icon("stats"), "Statistics"),
          download("CSV", `/games/${id}/export?format=csv`),
          download("JSON", `/games/${id}/export?format=json`),
        ),
        game.turns.length > 0 && chancesChart(game),
        h("h2", {}, "Turn by turn"),
        ledger(game, inPlay && ((move) => mend(game, move))),
      ];
    },
  );
}

export const historyPage = (id) => (id ? gameRecord(Number(id)) : gameList());
