// "Sooee!": a Hog Call on the next throw, or on the one just made.

import { send } from "../api.js";
import { h, redraw } from "../dom.js";
import { closeDialog, openDialog } from "../notices.js";
import { onChange, state } from "../state.js";
import { bare, catalogue, isBust, throwGrid } from "../throws.js";

const isWaiting = ({ question, waiting }) =>
  question?.amends === null || waiting.some(({ kind }) => kind === "thrown");

const callers = (table, late) =>
  late && !isWaiting(table) ? table.game.late_callers : table.game.callers;

const canCallLate = (table) =>
  (isWaiting(table) || table.game.last_throw !== null) && callers(table, true).length > 0;

export const canCall = (table) => callers(table, false).length > 0 || canCallLate(table);

export function hogCall() {
  const latestThrow = ({ question, game }) => question?.id ?? game.last_throw?.move;
  const calls = [
    ...new Map(
      catalogue.throws.filter((one) => !isBust(one)).map((one) => [one.label, one]),
    ).values(),
  ];
  const body = h("div", { class: "stack" });
  let latest = latestThrow(state.table);
  let late = callers(state.table, false).length === 0;
  let caller = null;

  const toggle = (label, pressed, choose, disabled) =>
    h(
      "button",
      {
        "aria-pressed": `${pressed}`,
        disabled,
        onclick: () => {
          choose();
          update();
        },
      },
      label,
    );

  function update() {
    const { table } = state;
    if (!table.game) return closeDialog();
    // The shout came before the throw, even if the pigs land while it is being entered.
    if (latestThrow(table) !== latest) [latest, late] = [latestThrow(table), canCallLate(table)];
    const able = callers(table, late);
    if (!able.includes(caller)) caller = able.length === 1 ? able[0] : null;
    redraw(body, [able, late, caller, canCallLate(table)], () => [
      h(
        "div",
        { class: "row" },
        toggle(
          "On the next throw",
          !late,
          () => (late = false),
          callers(table, false).length === 0,
        ),
        toggle("On the throw just made", late, () => (late = true), !canCallLate(table)),
      ),
      h(
        "div",
        { class: "row" },
        h("span", {}, able.length ? "Who called?" : "Nobody may call this throw."),
        able.map((number) =>
          toggle(table.game.players[number].name, number === caller, () => (caller = number)),
        ),
      ),
      h("fieldset", { disabled: caller === null }, throwGrid(calls, call, { sides: false })),
    ]);
  }

  function call(thrown) {
    closeDialog();
    send({ type: "call", caller, throw: bare(thrown), late });
  }

  update();
  const dialog = openDialog("Sooee!", body);
  dialog.classList.add("wide");
  dialog.addEventListener("close", onChange(update));
}
