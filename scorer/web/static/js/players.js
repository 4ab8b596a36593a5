import { h } from "./dom.js";

export const COLOURS = {
  pink: "#ff9db4",
  blue: "#7fd4ff",
  gold: "#ffcb47",
  green: "#9be58b",
  violet: "#c9a6ff",
  orange: "#ffa36b",
  turquoise: "#6fe3d2",
  lemon: "#f3f08a",
};
const IN_ORDER = Object.values(COLOURS);

/** A style that sets `--player`, the colour that marks one player everywhere. */
export const colourOf = (player) => ({
  "--player": IN_ORDER[(player?.colour ?? 0) % IN_ORDER.length],
});

/** A style that sets `--letters`, by which long names are set smaller. */
export const lettersOf = (text) => ({ "--letters": [...text].length });

/** A name and the words that follow it, on one line. A long name is cut short, never the words. */
export const named = (tag, name, words, ...classes) =>
  h(
    tag,
    {
      class: ["named", ...classes],
      style: lettersOf(name + words),
      "aria-label": tag === "h1" && name + words,
    },
    h("bdi", { title: name }, name),
    h("span", {}, words),
  );

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

export const result = (winners) =>
  winners.length
    ? `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}!`
    : "Game over";
