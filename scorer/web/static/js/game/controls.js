// The game's buttons. Each keeps its place, and is greyed when it cannot be used.

import { aimAt, send, sendPhoto, unanswered } from "../api.js";
import { photoInput } from "../device.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { state } from "../state.js";
import { isComputerUp } from "./computer.js";
import { enterThrow, nextThrow, throwByHand } from "./enter.js";
import { canCall, hogCall } from "./hog-call.js";
import { listenForKeys } from "./keys.js";
import { mend } from "./mend.js";
import { answer, answerByHand } from "./question.js";

/** With an open question, what is entered is the answer. Returns the dialog's pad. */
function enterByHand() {
  const { question } = state.table;
  if (question) return answerByHand(question);
  const target = nextThrow();
  return enterThrow("Enter a throw", (thrown) => throwByHand(thrown, target));
}

const tool = (picture, label, key, onclick) =>
  h(
    "button",
    { title: key && `${label} (${key})`, "aria-keyshortcuts": key, onclick },
    icon(picture),
    h("span", {}, label),
  );

/** `pad` is the pose pad that the stage shows while it has no picture. `sum` takes digits first. */
export function createControls(pad, sum) {
  const act = (body, ...targets) => {
    pad.clear();
    send(body, aimAt(...targets));
  };
  const retrace = (type) => () => act({ type }, "version", "queued", "latest_throw");
  const pause = (paused) => () => send({ type: "pause", paused }, aimAt());

  // A phone's camera can be open for a while. Behind a question, whose turn it is may not show yet.
  const thisTurn = () => aimAt("latest_throw", state.table.queued ? "question" : "turn");
  let photoTarget = null;
  const photo = photoInput((file) => {
    pad.clear();
    sendPhoto(file, photoTarget ?? thisTurn());
    photoTarget = null;
  });
  photo.addEventListener("cancel", () => (photoTarget = null));
  function takePhoto() {
    photoTarget = thisTurn();
    photo.click();
  }

  const bank = h("button", {
    id: "bank",
    class: "primary",
    "aria-keyshortcuts": "Space",
    onclick: () => act({ type: "bank" }, "turn"),
  });
  const tools = {
    undo: tool("undo", "Undo", "U", retrace("undo")),
    redo: tool("redo", "Redo", "R", retrace("redo")),
    enter: tool("add", "By hand", "E", enterByHand),
    call: tool("call", "Sooee!", "S", hogCall),
    photo: tool("photo", "Photo", null, takePhoto),
    pause: tool("pause", "Pause", "P", pause(true)),
    resume: tool("play", "Resume", "P", pause(false)),
  };
  tools.resume.classList.add("lit");
  for (const button of [tools.undo, tools.redo]) button.dataset.brisk = "";

  function update() {
    const { table, camera } = state;
    const { game, question, waiting, rolling, queued, halt } = table;
    const last = unanswered.at(-1);
    const banking = last ? last === "bank" : waiting.at(-1)?.kind === "banked";
    const throwing = rolling || unanswered.some((type) => ["throw", "photo"].includes(type));
    const hasPoints = game.throws > 0 && !isComputerUp(game);
    bank.disabled = game.over || banking || !(hasPoints || queued || throwing);
    const points = hasPoints && !question && !rolling && !table.sum ? ` ${game.turn_points}` : "";
    const label = game.over ? "Game over" : banking ? "Banking…" : `Bank${points}`;
    redraw(bank, label, () => [
      label,
      !(game.over || banking) && h("kbd", { "aria-hidden": "true" }, "Space"),
    ]);
    tools.undo.disabled = !(game.can_undo || queued || throwing);
    tools.redo.disabled = !(game.can_redo || last === "undo");
    tools.enter.disabled = tools.photo.disabled = game.over;
    tools.call.hidden = !game.rules.hog_call;
    tools.call.disabled = !canCall(table);
    tools.resume.hidden = !["paused", "setting_up"].includes(halt);
    const hasComputer = game.players.some(({ computer }) => computer);
    const isStill = camera.source === "none" && halt !== "recording" && !hasComputer;
    tools.pause.hidden = !tools.resume.hidden || isStill;
    tools.pause.disabled = halt === "teaching";
  }

  function press(key, onControl) {
    const { game, question, seats } = state.table;
    if (!question && !seats.question && !(key === "enter" && onControl) && sum.press(key))
      return true;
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
    // No key settles whether a throw is a new one, since either slip is costly.
    if (question && question.kind !== "repeat" && !onControl)
      actions.enter = () => answer(question, question.throw);
    if (key in actions) actions[key]();
    else if (!/^[1-6oy]$/.test(key) || game.over) return false;
    else (question || state.camera.has_picture || state.table.sum ? enterByHand() : pad).press(key);
    return true;
  }

  return {
    element: h(
      "div",
      { class: "controls" },
      bank,
      h("div", { class: "tools" }, Object.values(tools)),
      photo,
    ),
    update,
    leave: listenForKeys(press),
  };
}
