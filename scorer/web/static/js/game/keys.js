// The keyboard, on the game's screen.

import { REST_MS } from "../steady.js";

/** A second press of these, straight after the first, would reach the next question or player. */
const COSTLY = ["enter", "o", "y"];

/**
 * `press(key, onControl)` says whether it knew the key; `onControl` is true if Enter belongs to the
 * button that has the focus. Returns the function that stops listening.
 */
export function listenForKeys(press) {
  const listening = new AbortController();
  const on = (event, handle, capture = false) =>
    document.addEventListener(event, handle, { signal: listening.signal, capture });
  const ours = (event) =>
    !event.defaultPrevented &&
    !document.querySelector("dialog[open]") &&
    !event.target.closest("input:not([type=checkbox]), select");
  let tabbing = false;
  const tabbedTo = ({ target }) => tabbing && target.closest("a, button, input");
  let [previous, latest] = [null, null];

  on("pointerdown", () => (tabbing = false));
  on("keydown", (event) => ([previous, latest] = [latest, event]), true);
  on("keydown", (event) => {
    tabbing ||= event.key === "Tab";
    if (!ours(event) || event.altKey || (event.key === " " && tabbedTo(event))) return;
    let key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) key = key === "z" ? (event.shiftKey ? "r" : "u") : "";
    const doubled = previous?.key === event.key && event.timeStamp - previous.timeStamp < REST_MS;
    const onControl =
      event.target.closest("a, button") && (tabbing || event.target.closest(".question"));
    if (doubled && COSTLY.includes(key)) event.preventDefault();
    else if (event.repeat ? key === " " : press(key, Boolean(onControl))) event.preventDefault();
  });
  // Space banks, unless Tab has chosen a control. Left alone, it would press the last one clicked.
  on("keyup", (event) => {
    if (event.key === " " && ours(event) && !tabbedTo(event)) event.preventDefault();
  });
  return () => listening.abort();
}
