// Pieces that several pages use.

import { request } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";

export const heading = (title, ...more) =>
  h(
    "div",
    { class: "row page-heading" },
    h("h1", { class: "grow" }, title),
    more,
    h("a", { class: "button primary", href: "#/" }, "Back to the game"),
  );

export const toggle = (label, hint, checked, change) =>
  h(
    "label",
    { class: "row setting" },
    h("span", { class: "grow" }, label, h("small", {}, hint)),
    h("input", {
      type: "checkbox",
      role: "switch",
      checked,
      onchange: ({ target }) => change(target.checked),
    }),
  );

export const download = (label, address) =>
  h("a", { class: "button", href: `/api${address}`, download: true }, icon("download"), label);

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const FRESH_MS = 4000;

/**
 * Keeps asking the server for `path()`, since other programs change the disk too. It asks at once
 * when `update` is given something new. The last to be asked wins.
 */
export function keptFresh(path, show, refused) {
  let latest, known;
  const timer = setInterval(() => document.hidden || pending || refresh(), FRESH_MS);
  let pending = false;

  function refresh() {
    const settle = (use) => (answer) => {
      if (asking !== latest) return latest;
      pending = false;
      // The page's own banner says when the server is out of reach.
      if (answer.status !== 0) use(answer);
    };
    const asking = request(path()).then(settle(show), settle(refused));
    [latest, pending] = [asking, true];
    return asking;
  }

  return {
    refresh,
    update(news) {
      if (known !== (known = JSON.stringify(news))) refresh();
    },
    stop: () => clearInterval(timer),
  };
}
