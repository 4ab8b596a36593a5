// "Sooee!": a Hog Call on the next throw, or on the one just made.

import { fill, h, redraw } from "../dom.js";
import { closeDialog, openDialog, toast } from "../notices.js";
import { onChange, state } from "../state.js";
import { bare, catalogue, isBust, throwGrid } from "../throws.js";
import { sendOrAsk } from "./consequences.js";

const isWaiting = ({ question, waiting }) =>
  question?.amends === null || waiting.some(({ kind }) => kind === "thrown");

function callers(table, late) {
  if (late) return isWaiting(table) ? table.game.callers : table.game.late_callers;
  // With no button to bank by, a thrower who calls has passed the pigs on.
  return [...table.game.callers, ...(table.passing_caller === null ? [] : [table.passing_caller])];
}

const alreadyCalled = ({ call, players }) =>
  call && `${players[call.caller].name} has already called.`;

const canCallLate = (table) => table.latest_throw !== "" && callers(table, true).length > 0;

export const canCall = (table) =>
  Boolean(table.game.call) || callers(table, false).length > 0 || canCallLate(table);

/** Which throw a call is for. Only that throw's landing changes it, or the person's own choice. */
function aimOf(late) {
  const { game, latest_throw, queued, arrivals } = state.table;
  // Behind a question, whose turn it is may not show yet.
  const turn = late || queued ? undefined : game.turn;
  return { fields: { game: game.id, late, latest_throw, turn }, arrivals, run: state.server.run };
}

function follow(aim) {
  if (aim.fields.late || aim.run !== state.server.run) return aim;
  const { arrivals, latest_throw } = state.table;
  // The shout came before the throw, even if the pigs land while it is being entered.
  if (arrivals === aim.arrivals + 1) return aimOf(true);
  return arrivals === aim.arrivals ? { ...aim, fields: { ...aim.fields, latest_throw } } : aim;
}

export function hogCall() {
  if (state.table.game.call) return toast(alreadyCalled(state.table.game), "note");
  const calls = new Map(
    catalogue.throws.filter((one) => !isBust(one)).map((one) => [one.label, one]),
  );
  const when = h("div", { class: "row when" });
  const who = h("div", { class: "row callers" });
  const grid = h("fieldset", { "aria-label": "The call" });
  fill(grid, throwGrid([...calls.values()], call, { sides: false }));
  let aim = aimOf(callers(state.table, false).length === 0);
  let caller = null;

  function toggle(label, pressed, choose, disabled) {
    function onclick() {
      choose();
      update();
    }
    return h("button", { "aria-pressed": `${pressed}`, disabled, onclick }, h("bdi", {}, label));
  }

  function update() {
    const { table } = state;
    if (!table.game) return closeDialog();
    aim = follow(aim);
    const { late } = aim.fields;
    const able = callers(table, late);
    const passing = late ? null : table.passing_caller;
    const likely = able.filter((one) => one !== passing);
    if (!able.includes(caller)) caller = likely.length === 1 ? likely[0] : null;
    const offered = table.game.seating.filter((one) => able.includes(one));
    const nobody = (!late && alreadyCalled(table.game)) || "Nobody may call this throw.";
    const label = (one) =>
      table.game.players[one].name + (one === passing ? ` (banks ${table.game.turn_points})` : "");
    const [noNext, noLast] = [callers(table, false).length === 0, !canCallLate(table)];
    redraw(when, [late, noNext, noLast], () => [
      toggle("On the next throw", !late, () => (aim = aimOf(false)), noNext),
      toggle("On the throw just made", late, () => (aim = aimOf(true)), noLast),
    ]);
    redraw(who, [offered.map(label), caller, nobody], () => [
      h("span", {}, offered.length ? "Who called?" : nobody),
      offered.map((one) => toggle(label(one), one === caller, () => (caller = one))),
    ]);
    grid.disabled = caller === null;
  }

  function call(thrown) {
    const passed = !aim.fields.late && caller === state.table.passing_caller;
    const body = { type: "call", caller, throw: bare(thrown), ask: true, passed, ...aim.fields };
    sendOrAsk(body, ({ consequences }) => [["Make the call", consequences, { ask: false }]]);
  }

  update();
  const dialog = openDialog("Sooee!", when, who, grid);
  dialog.classList.add("wide");
  dialog.addEventListener("close", onChange(update));
}
