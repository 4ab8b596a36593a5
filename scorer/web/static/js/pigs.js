// Each player's own pig.

import { s } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** What each wears, as a path over `pig.svg`, in its player's colour. */
export const PIGS = [
  ["crown", "M19 19L16 2l9 8 7-9 7 9 9-8-3 17z"],
  ["party hat", "M21 19L32 1l11 18q-11 4-22 0z"],
  ["bow", "M32 13L17 4v18zM32 13l15-9v18z"],
  ["top hat", "M22 15V2h20v13h7v5H15v-5z"],
  ["sunglasses", "M9 23h46l-2 8q-2 5-9 5t-9-8h-6q-2 8-9 8t-9-5z"],
  ["cap", "M16 19q1-14 16-14t16 13l12 1v4H16z"],
  ["star", "M32 1l4 8 9 1-7 6 2 9-8-5-8 5 2-9-7-6 9-1z"],
  ["bow tie", "M32 57l-13-6v12zM32 57l13-6v12z"],
];
const ROBOT = `M30 13V8h4v5z${ring(32, 5, 4)}M11 23h42v11H11z${ring(21, 28.5, 2.5)}${ring(43, 28.5, 2.5)}`;

export const pigOf = ({ pig, computer }) =>
  s(
    "svg",
    { class: "own-pig", viewBox: "0 0 64 64", "aria-hidden": "true" },
    s("image", { href: "/static/pig.svg", width: 64, height: 64 }),
    s("path", { d: computer ? ROBOT : PIGS[pig][1] }),
  );
