// Hands-free play: names round the picture, what the camera decided unasked, and "Who threw that?".

import { aimAt, send } from "../api.js";
import { h, redraw } from "../dom.js";
import { colourOf } from "../players.js";
import { state } from "../state.js";
import { createRecording } from "./recording.js";
import { createSeatNames } from "./seat-names.js";

export function createSeats(stage) {
  const recording = createRecording(stage);
  const names = createSeatNames();
  const overlay = h("div", { class: "seat-layer" }, recording.picture, names.element);
  const news = h("div", { class: "seat-news" });
  const toggle = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => send({ type: "options", hands_free: toggle.checked }).then(showSwitch),
  });
  const label = h("label", { class: "seat-switch" }, toggle, "Hands-free");
  const banner = h("div", { class: "seat-banner" }, news, recording.element, label);
  const question = h("section", { class: "question cover", "aria-label": "Who threw that?" });
  let switchedOn = null;

  function showSwitch() {
    toggle.checked = switchedOn;
  }

  return {
    overlay,
    banner,
    question,
    /** Call on every change of state: the video's progress is not part of the table. */
    update({ seats, game, options, uncounted }) {
      const players = game.players.map(({ name }) => name);
      if (switchedOn !== options.hands_free) {
        switchedOn = options.hands_free;
        showSwitch();
      }
      label.hidden = recording.busy();
      const { passed, notice } = seats;
      const winning = seats.winning_bank && !recording.busy() && game.turn_points;
      news.dataset.target = `${game.turn} ${passed?.move} ${winning} ${uncounted?.id}`;
      // The demo's players set the pigs down to bank, and its viewer has nothing to count.
      const offer =
        uncounted && !state.server.demo ? offerCount(uncounted) : passed && takeBack(passed);
      redraw(news, [uncounted, passed, notice, winning, game.current, players], () => [
        offer,
        winning ? offerBank(game) : !offer && notice && h("p", { class: "muted" }, notice),
      ]);
      banner.classList.toggle("needed", Boolean(passed || winning || recording.busy()));
      question.hidden = !seats.question;
      question.dataset.target = seats.question?.id;
      redraw(
        question,
        [seats.question, players],
        () => seats.question && ask(seats.question, game),
      );
      names.update(seats.places, game);
      recording.update();
    },
    leave: recording.leave,
  };
}

function takeBack({ move, player, text }) {
  const body = { type: "remove", move, stamp: `${player}/1`, give_back: true, confirmed: true };
  return [
    h("p", {}, text),
    h("button", { onclick: () => send(body, aimAt("turn")) }, "Take it back"),
  ];
}

function offerCount({ id, throw: label }) {
  return [
    h("p", { class: "muted" }, `Not counted: ${label}. The pigs seemed to be set down.`),
    h("button", { onclick: () => send({ type: "count", uncounted: id }, aimAt()) }, "Count it"),
  ];
}

function offerBank({ players, current, turn_points, rules }) {
  return h(
    "button",
    { class: "primary", onclick: () => send({ type: "bank" }, aimAt("turn")) },
    `${players[current].name}: bank ${turn_points} ${rules.final_round ? "to finish" : "and win"}`,
  );
}

function ask({ id, why, throw: label, likeliest, choices }, game) {
  const answer = (player) => send({ type: "thrower", question: id, player }, aimAt());
  const choice = ({ player, means }) =>
    h(
      "button",
      {
        class: player === likeliest && "likeliest-thrower",
        style: colourOf(game.players[player]),
        title: means,
        onclick: () => answer(player),
      },
      h("bdi", {}, game.players[player].name),
      h("small", {}, means),
    );
  return [
    h("h2", {}, "Who threw that?"),
    h("p", {}, `${label}. ${why}.`),
    h("div", { class: "throwers" }, choices.map(choice)),
    h(
      "div",
      { class: "row answers" },
      h("button", { onclick: () => answer(null) }, "Don’t count it"),
    ),
  ];
}
