// Pieces that several pages use.

import { request } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { sentence } from "../notices.js";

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

const newest = new WeakMap();

/** Fills an element from the server's answer, or with its refusal. The last to be asked wins. */
export async function load(element, path, build) {
  const answer = request(path);
  newest.set(element, answer);
  const content = await answer.then(
    (found) => () => build(found),
    (refusal) => () => h("p", { class: "card" }, sentence(refusal.message)),
  );
  if (newest.get(element) === answer) fill(element, content());
}
