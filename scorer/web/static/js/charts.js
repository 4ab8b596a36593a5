// Charts: the winning chances over a game, and statistics.

import { request } from "./api.js";
import { fill, h, s } from "./dom.js";
import { colourOf } from "./players.js";
import { sentence } from "./notices.js";

export function percent(share) {
  if (share === null) return "–";
  const digits = share > 0 && share < 0.001 ? 2 : share > 0 && share < 0.1 ? 1 : 0;
  return `${(100 * share).toFixed(digits)}%`;
}

/** Fills itself in, as the first answer for a set of rules takes a few seconds. */
export function chancesChart(game) {
  const figure = h(
    "figure",
    { class: "chances" },
    h("p", { class: "muted" }, "Working out the chances…"),
  );
  request(`/games/${game.id}/chances`).then(
    (chances) =>
      chances.points.length > 1 ? fill(figure, drawChances(chances, game)) : figure.remove(),
    (error) => fill(figure, h("p", { class: "muted" }, sentence(error.message))),
  );
  return figure;
}

function drawChances({ players, points, basis }, game) {
  const last = points.length - 1;
  const x = (n) => (100 * n) / last;
  const cursor = s("line", { class: "cursor", y1: 0, y2: 100 });
  const legend = h("div", { class: "row legend" });
  const moment = h("p", { class: "moment", "aria-live": "polite" });
  let shown = last;

  function show(n) {
    shown = Math.max(0, Math.min(last, n));
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, x(shown));
    fill(moment, points[shown].text);
    fill(
      legend,
      players.map((name, player) =>
        h(
          "span",
          { class: "key", style: colourOf(game.players[player]) },
          h("bdi", {}, name),
          ` ${percent(points[shown].chances[player] ?? 0)}`,
        ),
      ),
    );
  }
  function point(event) {
    const { left, width } = plot.getBoundingClientRect();
    show(Math.round(((event.clientX - left) / width) * last));
  }
  const plot = s(
    "svg",
    {
      viewBox: "0 0 100 100",
      preserveAspectRatio: "none",
      role: "img",
      tabindex: 0,
      "aria-label":
        "Each player's chance of winning, throw by throw. The arrow keys step through it.",
      onpointermove: point,
      onpointerdown: point,
      onkeydown: ({ key }) => show(shown + (key === "ArrowRight") - (key === "ArrowLeft")),
    },
    [0, 50, 100].map((y) => s("line", { class: "rule", x1: 0, x2: 100, y1: y, y2: y })),
    cursor,
    players.map((_, player) =>
      s("polyline", {
        style: colourOf(game.players[player]),
        points: points
          .map(({ chances }, n) => `${x(n)},${100 - 100 * (chances[player] ?? 0)}`)
          .join(" "),
      }),
    ),
  );
  show(last);
  return [
    h("div", { class: "row" }, h("h3", { class: "grow" }, "Chance of winning"), legend),
    h(
      "div",
      { class: "plot" },
      h(
        "div",
        { class: "axis" },
        ["100%", "50%", "0%"].map((text) => h("span", {}, text)),
      ),
      plot,
    ),
    moment,
    h("figcaption", {}, h("small", {}, basis)),
  ];
}

/** The server draws these, so that they are the report's own, and escapes every name in them. */
export const statisticsCharts = (html) =>
  new DOMParser().parseFromString(html, "text/html").querySelector(".figures");
