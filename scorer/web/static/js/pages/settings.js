// The menu: switches, the players of this game, and the keys.

import { request, send, told, unanswered } from "../api.js";
import { caller } from "../caller.js";
import { isOwnComputer } from "../device.js";
import { $, h } from "../dom.js";
import { reportMishap } from "../game/mishap.js";
import { createPlayerList } from "../game/player-list.js";
import { chooseVideo } from "../game/recording.js";
import { icon } from "../icons.js";
import { closeDialog, confirmFirst, openDialog } from "../notices.js";
import { sounds } from "../sounds.js";
import { onChange, state } from "../state.js";
import { invite } from "./invite.js";
import { toggle } from "./parts.js";

const OPTIONS = {
  hands_free: ["Hands-free banking", "A throw from the next player’s seat banks the last turn."],
  coach: ["Coach", "Says whether to throw or bank, and the chance of winning."],
  confirm_contact: ["Confirm Oinkers and Piggybacks", "One tap before they take effect."],
  keep_examples: [
    "Learn from corrections",
    "Keeps corrected and confirmed throws on this computer, to train on.",
  ],
};
const KEYS = {
  Space: "bank",
  "1–6": "enter poses",
  U: "undo",
  R: "redo",
  C: "correct",
  S: "Sooee!",
  P: "pause",
  Enter: "answer yes",
};

export function settings() {
  const switches = Object.entries(OPTIONS).map(([name, [label, hint]]) => [
    name,
    toggle(label, hint, false, (on) => send({ type: "options", [name]: on })),
  ]);
  const preferences = h(
    "div",
    { class: "stack" },
    caller.available &&
      toggle(
        "Spoken caller",
        "Calls each throw and correction, on this device.",
        caller.on,
        caller.toggle,
      ),
    toggle("Sounds", "For throws, banks and questions, on this device.", sounds.on, sounds.toggle),
    switches.map(([, row]) => row),
  );
  const players = createPlayerList();
  const link = (href, picture, label) =>
    h("a", { class: "button", href, onclick: closeDialog }, icon(picture), label);

  function update() {
    const { options, game } = state.table;
    for (const [name, row] of switches) {
      if (!unanswered.includes("options")) $("input", row).checked = options[name];
    }
    players.update(game);
  }

  update();
  openDialog(
    "Menu",
    h(
      "div",
      { class: "menu-links" },
      link("#/new", "add", "New game"),
      link("#/camera", "camera", "Camera"),
      link("#/history", "history", "History"),
      link("#/players", "players", "Players"),
      link("#/stats", "stats", "Statistics"),
      link("#/photos", "folder", "Photos and tallies"),
      link("#/teach", "teach", "Teach"),
      h("button", { onclick: chooseVideo }, icon("play"), "Score a video"),
      document.fullscreenEnabled &&
        h("button", { onclick: toggleFullScreen }, icon("expand"), "Full screen"),
      h("button", { onclick: invite }, icon("phone"), "Add a phone"),
      (state.camera.has_picture || Boolean(state.recording?.name)) &&
        !state.server.demo &&
        h("button", { onclick: reportMishap }, icon("camera"), "That went wrong"),
      isOwnComputer && h("button", { class: "danger", onclick: quit }, icon("power"), "Quit"),
    ),
    h("div", { class: "menu-columns" }, preferences, players.element),
    h(
      "p",
      { class: "row keys-help" },
      Object.entries(KEYS).map(([key, what]) => h("small", {}, h("kbd", {}, key), ` ${what}`)),
    ),
  ).addEventListener("close", onChange(update));
}

function quit() {
  const consequences = [
    "The camera stops, on every device.",
    !state.server.demo && "Your games are saved, and you can carry on next time.",
    state.training.state === "running" && "The training stops too.",
  ];
  confirmFirst("Quit Swineherd?", consequences.filter(Boolean).join(" "), "Quit", () =>
    told(request("/quit", "POST")),
  );
}

function toggleFullScreen() {
  closeDialog();
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}
