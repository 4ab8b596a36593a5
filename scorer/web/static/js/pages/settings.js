// The menu: switches, the players of this game, and the keys.

import { send } from "../api.js";
import { caller } from "../caller.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { closeDialog, openDialog } from "../notices.js";
import { colourOf } from "../players.js";
import { onChange, state } from "../state.js";
import { toggle } from "./parts.js";

const OPTIONS = {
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
  const switches = h("div", { class: "stack" });
  const people = h("div", { class: "stack" });
  const link = (href, picture, label) =>
    h("a", { class: "button", href, onclick: closeDialog }, icon(picture), label);

  function update() {
    const { options, game } = state.table;
    redraw(switches, options, () =>
      Object.entries(OPTIONS).map(([name, [label, hint]]) =>
        toggle(label, hint, options[name], (on) => send({ type: "options", [name]: on })),
      ),
    );
    const seats = game &&
      !game.over && [
        game.players.map(({ name, left, out }) => [name, left, out]),
        game.seating,
        game.current,
        game.throws > 0,
      ];
    redraw(people, seats, () => seats && seating(game));
  }

  update();
  openDialog(
    "Menu",
    h(
      "div",
      { class: "row" },
      link("#/new", "add", "New game"),
      link("#/camera", "camera", "Camera"),
      link("#/history", "history", "History"),
      link("#/stats", "stats", "Statistics"),
      link("#/teach", "teach", "Teach"),
      document.fullscreenEnabled &&
        h("button", { onclick: toggleFullScreen }, icon("expand"), "Full screen"),
    ),
    caller.available &&
      toggle(
        "Spoken caller",
        "Calls each throw and correction, on this device.",
        caller.on,
        caller.toggle,
      ),
    switches,
    people,
    h(
      "p",
      { class: "row keys-help" },
      Object.entries(KEYS).map(([key, what]) => h("small", {}, h("kbd", {}, key), ` ${what}`)),
    ),
  ).addEventListener("close", onChange(update));
}

function toggleFullScreen() {
  closeDialog();
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

function seating(game) {
  const newcomer = h("input", {
    class: "grow",
    maxlength: 60,
    required: true,
    placeholder: "Another player",
    "aria-label": "Another player",
  });
  const moveUp = (seat) => {
    const order = [...game.seating];
    order.splice(seat - 1, 0, ...order.splice(seat, 1));
    send({ type: "reseat", order });
  };
  return [
    h("h3", {}, "Players"),
    h(
      "ol",
      { class: "stack seats" },
      game.seating.map((player, seat) => {
        const { name, left, out } = game.players[player];
        return h(
          "li",
          { class: "row", style: colourOf(player) },
          h("input", {
            class: "grow",
            value: name,
            maxlength: 60,
            "aria-label": `Name of ${name}`,
            onchange: ({ target }) => send({ type: "rename", player, name: target.value }),
          }),
          player === game.current &&
            !game.throws &&
            h("button", { onclick: () => send({ type: "skip", player }) }, "Skip"),
          h(
            "button",
            { "aria-label": `Move ${name} up`, disabled: seat === 0, onclick: () => moveUp(seat) },
            icon("up"),
          ),
          h(
            "button",
            {
              disabled: out,
              onclick: () => send(left ? { type: "join", name } : { type: "leave", player }),
            },
            left ? "Rejoin" : "Leave",
          ),
        );
      }),
    ),
    h(
      "form",
      {
        class: "row",
        onsubmit(event) {
          event.preventDefault();
          send({ type: "join", name: newcomer.value });
        },
      },
      newcomer,
      h("button", {}, icon("add"), "Join"),
    ),
  ];
}
