// What shows over the picture for a moment: a throw or a bank in large letters, and a rare throw.
// None of it takes a tap, or holds up the next throw.

import { crops } from "../crops.js";
import { fill, h } from "../dom.js";
import { colourOf } from "../players.js";
import { state } from "../state.js";
import { isBust, oneIn, pointsText } from "../throws.js";

const SCRAPS = 36;
const CHEERING_MS = 5000;
// Clear of the seats' names, which lie along the edges.
const HEIGHTS = [0.72, 0.5, 0.28];

const scrap = (_, colour) =>
  h("i", {
    style: {
      ...colourOf({ colour }),
      left: `${Math.random() * 100}%`,
      "animation-delay": `${Math.random() * 1.5}s`,
      "--spin": `${Math.random() * 4 - 2}turn`,
    },
  });

export const confetti = () =>
  h("div", { class: "confetti", "aria-hidden": "true" }, Array.from({ length: SCRAPS }, scrap));

/** The height in the picture at which large letters hide least. */
function clearOfPigs() {
  const { pigs, size } = state.camera;
  const room = (y) =>
    Math.min(1, ...pigs.map(({ box }) => Math.abs((box[1] + box[3]) / 2 / size[1] - y)));
  return `${100 * HEIGHTS.reduce((best, y) => (room(y) > room(best) ? y : best))}%`;
}

function cheer({ game, replay }) {
  const last = game.last_throw;
  const mayMove = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  return h(
    "div",
    { class: "cheer" },
    confetti(),
    h("h2", {}, `${last.throw.label}!`),
    h(
      "div",
      { class: "evidence" },
      replay && mayMove ? h("img", { class: "replay", src: replay, alt: "" }) : crops(last),
    ),
    h("div", { class: "odds" }, oneIn(last.throw)),
  );
}

export function createMoments() {
  const element = h("div", { class: "flash", "aria-hidden": "true" });
  const words = (mood, ...text) =>
    fill(element, h("p", { class: mood, style: { top: clearOfPigs() } }, text));

  function show(table, before) {
    const { game } = table;
    const [now, was] = [game.last_throw, before.game.last_throw];
    const newest = game.turns.at(-1);
    const isAmended = now && now.move === was?.move && now.throw.label !== was.throw.label;
    if (now?.move > before.game.version || isAmended) {
      if (now.throw.rare && now.origin !== "computer") {
        const card = cheer(table);
        fill(element, card);
        setTimeout(() => card.remove(), CHEERING_MS);
      } else if (isBust(now.throw)) words("bust", `${now.throw.label}!`);
      else words("scored", now.throw.label, !table.sum && h("b", {}, pointsText(now.throw)));
    } else if (newest?.ending === "banked" && newest.moves.at(-1).move > before.game.version) {
      words("banked", "Banked", h("b", {}, newest.points));
    } else if (table.rolling > before.rolling || now?.move !== was?.move) fill(element);
  }
  return { element, show };
}
