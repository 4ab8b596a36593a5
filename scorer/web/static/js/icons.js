import { s } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const SPEAKER = "M3 9.5h3.5L12 5v14l-5.5-4.5H3z";

const PATHS = {
  add: "M12 5v14M5 12h14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  call: "M4 10v4h3l9 5V5l-9 5zM19.5 9.5v5M8 15l1 5",
  camera: "M3 7h12v10H3zM15 11l6-3.5v9L15 13",
  check: "M4.5 12.5l5 5L19.5 7",
  close: "M6 6l12 12M18 6L6 18",
  coach: "M9 18h6M10 21.5h4M9 14.5a6.2 6.2 0 1 1 6 0",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  edit: "M4 20l1-4.5L16 4.5 19.5 8l-11 11z",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  folder: "M3 5.5h6.5l2 2.5H21v11H3z",
  history: `${ring(12, 12, 9)}M12 7v5l3.5 2`,
  mute: `${SPEAKER}M16.5 9.5l5 5M21.5 9.5l-5 5`,
  pause: "M8.5 5v14M15.5 5v14",
  phone: "M7 3h10v18H7zM11 17.5h2",
  photo: `M3 8h4l2-3h6l2 3h4v11H3z${ring(12, 13, 3)}`,
  play: "M7 4.5v15L19 12z",
  power: "M12 3v8M7 6a8 8 0 1 0 10 0",
  players: `${ring(12, 8, 4)}M4.5 20.5a7.5 6.5 0 0 1 15 0`,
  redo: "M15 5l5 5-5 5M20 10H9.5a5 5 0 0 0 0 10H12",
  rules: `${ring(12, 12, 9.5)}M9.2 9.3a2.9 2.9 0 1 1 4.3 2.6c-1 .6-1.5 1-1.5 2M12 17.2v.1`,
  settings: `M4 7h8M18 7h2M4 17h2M12 17h8${ring(15, 7, 2.5)}${ring(9, 17, 2.5)}`,
  speak: `${SPEAKER}M16 9a4.5 4.5 0 0 1 0 6M19 6a9 9 0 0 1 0 12`,
  stats: "M5 20v-8M12 20V4M19 20V9",
  teach: "M2 9.5l10-5 10 5-10 5zM6.5 12v5c3 2.5 8 2.5 11 0v-5",
  undo: "M9 5l-5 5 5 5M4 10h10.5a5 5 0 0 1 0 10H12",
  up: "M6 14.5l6-6 6 6",
};

export const icon = (name) =>
  s(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    s("path", { d: PATHS[name] }),
  );
