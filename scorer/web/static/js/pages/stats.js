// How often each pose and throw came up, and how each player fares.

import { request } from "../api.js";
import { frequencyChart, percent } from "../charts.js";
import { h } from "../dom.js";
import { posePicture } from "../throws.js";
import { when } from "./history.js";
import { download, heading, load, plural } from "./parts.js";

const COLUMNS = {
  Games: (one) => one.games,
  Wins: (one) => one.wins,
  "Points per turn": (one) => one.points_per_turn?.toFixed(1) ?? "–",
  "Best turn": (one) => one.best_turn,
  "Pig Out rate": (one) => percent(one.pig_out_rate),
};

export function statsPage(id) {
  const body = h("div", { class: "stack" });
  const games = h(
    "select",
    {
      "aria-label": "Games",
      onchange() {
        players.value = "";
        show();
      },
    },
    h("option", { value: "" }, "All games"),
    id && h("option", { value: id, selected: true }, `Game ${id}`),
  );
  const everyone = h("option", { value: "" }, "All players");
  const players = h("select", { "aria-label": "Player", onchange: show }, everyone);

  function show() {
    const query = new URLSearchParams(
      Object.entries({ game: games.value, player: players.value }).filter(([, value]) => value),
    );
    load(body, `/stats?${query}`, (stats) => {
      if (!players.value)
        players.replaceChildren(
          everyone,
          ...stats.players.map(({ name }) => h("option", { value: name }, name)),
        );
      return figures(stats, download("CSV", `/stats?${query}&format=csv`));
    });
  }

  request("/games?limit=50").then(
    (found) => {
      for (const game of found.games.filter((one) => !one.error && `${one.id}` !== id)) {
        games.append(h("option", { value: game.id }, `Game ${game.id}, ${when(game.started)}`));
      }
    },
    () => {},
  );
  show();
  return {
    element: h("div", { class: "page stack" }, heading("Statistics", games, players), body),
  };
}

const figures = (stats, csv) => [
  h(
    "div",
    { class: "card row" },
    h(
      "div",
      { class: "grow" },
      h("h3", {}, stats.verdict),
      h(
        "small",
        {},
        `${plural(stats.throws_counted, "throw")} counted. `,
        Object.entries(stats.left_out).map(([why, count]) => `Left out: ${count} ${why}. `),
        "Bars are your pigs, with 95% intervals. Gold marks are the published frequencies: ",
        stats.published,
      ),
    ),
    csv,
  ),
  h(
    "div",
    { class: "columns" },
    h(
      "div",
      { class: "stack" },
      h("section", { class: "card" }, frequencyChart("Poses", stats.poses, posePicture)),
      stats.players.length > 0 &&
        h(
          "section",
          { class: "card scrolls" },
          h(
            "table",
            { class: "records" },
            h(
              "thead",
              {},
              h(
                "tr",
                {},
                h("th", {}, h("h2", {}, "Players")),
                Object.keys(COLUMNS).map((title) => h("th", {}, title)),
              ),
            ),
            h(
              "tbody",
              {},
              stats.players.map((one) =>
                h(
                  "tr",
                  {},
                  h("th", { scope: "row" }, h("bdi", {}, one.name)),
                  Object.values(COLUMNS).map((cell) => h("td", {}, cell(one))),
                ),
              ),
            ),
          ),
        ),
    ),
    h("section", { class: "card" }, frequencyChart("Throws", stats.throws)),
  ),
];
