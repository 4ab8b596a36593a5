// The game's buttons, and the keys that press them.

import { request, send, told } from "../api.js";
import { photoInput } from "../device.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { toast } from "../notices.js";
import { state } from "../state.js";
import { bare } from "../throws.js";
import { enterThrow } from "./enter.js";
import { canCall, hogCall } from "./hog-call.js";
import { mend } from "./mend.js";
import { answer, answerByHand } from "./question.js";

export const throwByHand = (thrown) => send({ type: "throw", throw: bare(thrown) });

// The version makes two people's taps count once; read late, it lets one person tap twice.
const retrace = (type) => send(() => ({ type, version: state.table.game?.version }));

/** `pad` is the pose pad that the stage shows while it has no picture. */
export function createControls(pad) {
  const photo = photoInput((file) => {
    toast("Reading the photo…", "note");
    return told(request("/photo", "POST", file));
  });
  const tool = (picture, label, key, onclick) =>
    h(
      "button",
      { title: key && `${label} (${key})`, "aria-keyshortcuts": key, onclick },
      icon(picture),
      h("span", {}, label),
    );
  const pause = (paused) => () => send({ type: "pause", paused });
  const enter = () => {
    const { question } = state.table;
    return question?.kind === "unread" ? answerByHand(question) : enterThrow(throwByHand);
  };

  const bank = h("button", {
    id: "bank",
    class: "primary",
    "aria-keyshortcuts": "Space",
    onclick: () => send({ type: "bank", turn: state.table.game.turn }),
  });
  const tools = {
    undo: tool("undo", "Undo", "U", () => retrace("undo")),
    redo: tool("redo", "Redo", "R", () => retrace("redo")),
    enter: tool("add", "By hand", "E", enter),
    call: tool("call", "Sooee!", "S", hogCall),
    photo: tool("photo", "Photo", null, () => photo.click()),
    pause: tool("pause", "Pause", "P", pause(true)),
    resume: tool("play", "Resume", "P", pause(false)),
  };
  tools.resume.classList.add("lit");

  function update() {
    const { table, camera } = state;
    const { game, question, waiting, rolling } = table;
    const banking = waiting.at(-1)?.kind === "banked";
    bank.hidden = game.over;
    bank.disabled = banking || !(game.throws || question || rolling || waiting.length);
    const points = game.throws && !question && !rolling ? ` ${game.turn_points}` : "";
    redraw(bank, [banking, points], () =>
      banking ? "Banking…" : [`Bank${points}`, h("kbd", { "aria-hidden": "true" }, "Space")],
    );
    tools.undo.disabled = !(game.can_undo || question || waiting.length);
    tools.redo.hidden = !game.can_redo;
    tools.enter.disabled = tools.photo.disabled = game.over;
    tools.call.hidden = !game.rules.hog_call;
    tools.call.disabled = !canCall(table);
    tools.pause.hidden = camera.paused || camera.source === "none";
    tools.resume.hidden = !camera.paused;
  }

  function press(key, target) {
    const { game, question } = state.table;
    const click = (button) => !button.hidden && button.click();
    const actions = {
      " ": () => click(bank),
      u: () => click(tools.undo),
      r: () => click(tools.redo),
      e: () => click(tools.enter),
      s: () => click(tools.call),
      p: () => click(tools.pause.hidden ? tools.resume : tools.pause),
      c: () => game.last_throw && mend(game, game.last_throw.move),
    };
    // Enter stays with a button that was reached by the Tab key, or that is part of the question.
    const taken = target.closest("a, button") && (tabbing || target.closest(".question"));
    if (question && !taken) actions.enter = () => answer(question, question.throw);
    if (key in actions) actions[key]();
    else if (!/^[1-6oy]$/.test(key) || game.over) return false;
    else if (question) answerByHand(question).press(key);
    else (state.camera.has_picture ? enter() : pad).press(key);
    return true;
  }

  let tabbing = false;
  const listening = new AbortController();
  const on = (event, handle) =>
    document.addEventListener(event, handle, { signal: listening.signal });
  const ours = (event) =>
    !event.defaultPrevented &&
    !document.querySelector("dialog[open]") &&
    !event.target.closest("input, select");
  on("pointerdown", () => (tabbing = false));
  on("keydown", (event) => {
    tabbing ||= event.key === "Tab";
    if (!ours(event) || event.altKey) return;
    let key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) key = key === "z" ? (event.shiftKey ? "r" : "u") : "";
    if (event.repeat ? key === " " : press(key, event.target)) event.preventDefault();
  });
  // Space always banks. Left alone, it would also press whichever button was clicked last.
  on("keyup", (event) => event.key === " " && ours(event) && event.preventDefault());

  return {
    element: h(
      "div",
      { class: "controls" },
      bank,
      h("div", { class: "tools" }, Object.values(tools)),
      photo,
    ),
    update,
    leave: () => listening.abort(),
  };
}
