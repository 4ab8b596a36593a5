// How often each pose and throw came up, and how each player fares.

import { statisticsCharts } from "../charts.js";
import { fill, h, redraw } from "../dom.js";
import { sentence } from "../notices.js";
import { state } from "../state.js";
import { gameName } from "./history.js";
import { download, heading, keptFresh } from "./parts.js";

const MOST_GAMES = 200;
const COMPARISONS = { "": "All together", player: "Compare players", game: "Compare games" };

const option = (value, label) => h("option", { value }, label);
const query = (filters) =>
  new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();

/** The filters live in the address, as in #/stats/3?player=Red&by=game, so a reload keeps them. */
export function statsPage(id) {
  const asked = new URLSearchParams(location.hash.split("?")[1]);
  const filters = {
    game: asked.get("game") ?? id ?? "",
    player: asked.get("player") ?? "",
    by: Object.hasOwn(COMPARISONS, asked.get("by")) ? asked.get("by") : "",
  };
  const body = h("div", { class: "stack" });
  const downloads = h("div", { class: "row" });
  let games = [];
  const isChosen = (name) => name.toLowerCase() === filters.player.toLowerCase();

  const select = (name, label) =>
    h("select", {
      "aria-label": label,
      onchange({ target }) {
        filters[name] = target.value;
        if (name === "game" && !playerNames().some(isChosen)) filters.player = "";
        keepFilters();
        show();
        charts.refresh();
      },
    });
  const selects = {
    game: select("game", "Games"),
    player: select("player", "Player"),
    by: select("by", "Comparison"),
  };

  function playerNames() {
    const chosen = games.filter((game) => !filters.game || `${game.id}` === filters.game);
    const names = chosen.flatMap((game) => game.people);
    return [...new Map(names.map((name) => [name.toLowerCase(), name])).values()].sort();
  }

  function keepFilters() {
    // The path stays, so that the page is not built again; `game` overrules the number in it.
    const kept = new URLSearchParams(query(filters));
    if (id && !filters.game) kept.set("game", "");
    history.replaceState(
      null,
      "",
      [location.hash.split("?")[0], `${kept}`].filter(Boolean).join("?"),
    );
  }

  function showChoices() {
    const choices = {
      game: new Map([["", "All games"], ...games.map((game) => [`${game.id}`, gameName(game)])]),
      player: new Map([["", "All players"], ...playerNames().map((name) => [name, name])]),
      by: new Map(Object.entries(COMPARISONS)),
    };
    if (!choices.game.has(filters.game)) choices.game.set(filters.game, `Game ${filters.game}`);
    filters.player = [...choices.player.keys()].find(isChosen) ?? filters.player;
    if (!choices.player.has(filters.player)) choices.player.set(filters.player, filters.player);
    for (const [name, element] of Object.entries(selects)) {
      fill(
        element,
        [...choices[name]].map(([value, label]) => option(value, label)),
      );
      element.value = filters[name];
    }
  }

  function show() {
    showChoices();
    fill(
      downloads,
      download("Report", `/stats?${query({ ...filters, format: "html" })}`),
      download("CSV", `/stats?${query({ ...filters, format: "csv" })}`),
    );
  }

  const charts = keptFresh(
    () => `/stats/charts?${query(filters)}`,
    (found) =>
      redraw(body, found, () => [
        found.problems.map((problem) =>
          h("p", { class: "card" }, "Not counted. ", sentence(problem)),
        ),
        statisticsCharts(found.html),
      ]),
    ({ message }) => redraw(body, message, () => h("p", { class: "card" }, sentence(message))),
  );
  const listed = keptFresh(
    () => `/games?limit=${MOST_GAMES}`,
    (found) => {
      const played = found.games.filter((game) => !game.error && game.throws !== 0);
      const choices = (list) => JSON.stringify(list.map((game) => [gameName(game), game.people]));
      const isNews = choices(played) !== choices(games);
      games = played;
      if (isNews) showChoices();
    },
    () => {}, // The charts' own request shows the refusal.
  );
  show();
  return {
    element: h(
      "div",
      { class: "page statistics stack" },
      heading(
        "Statistics",
        h("a", { class: "button", href: "#/photos" }, "Count photos and tallies"),
      ),
      h("div", { class: "row filters" }, Object.values(selects), downloads),
      body,
    ),
    update() {
      for (const fresh of [charts, listed]) fresh.update([state.server.run, state.table.serial]);
    },
    leave() {
      for (const fresh of [charts, listed]) fresh.stop();
    },
  };
}
