// Placing the camera: three ways to stand it, and practice throws that say what to change.

import { request, told } from "../api.js";
import { caller, speak } from "../caller.js";
import { isFilming, startFilming } from "../camera/filming.js";
import { cameraPanel } from "../camera/panel.js";
import { isOwnComputer, recall, remember } from "../device.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { settingUp, state } from "../state.js";
import { invite } from "./invite.js";

const action = (picture, label, onclick, more) =>
  h("button", { onclick, ...more }, icon(picture), label);

const WAYS = {
  lid: {
    name: "This laptop’s lid",
    steps: [
      "Stand the laptop on two thick books.",
      "Tilt the lid about halfway shut, so that it looks at the table in front.",
      "That hides the screen. Let the caller say the score, or follow it on a phone.",
    ],
    actions: () => [
      caller.available &&
        action("speak", "Spoken caller", caller.toggle, { "aria-pressed": `${caller.on}` }),
      action("phone", "Add a phone as the scoreboard", invite),
    ],
  },
  webcam: {
    name: "A webcam",
    steps: [
      "Plug it in, and choose it under the picture.",
      "Stand it about a forearm’s length above the table, on a tripod, a lamp or a box.",
      "Aim it down at a slant, not from straight above.",
    ],
    actions: () => [],
  },
  phone: {
    name: "A phone, propped up",
    steps: [
      isOwnComputer
        ? "Add a phone, and scan the code called “Be the camera”."
        : "Tap the button below, and allow the camera.",
      "Prop it on a cereal box or in a stand, looking down at a slant.",
      "Leave its page open, with the screen on.",
    ],
    actions: () =>
      isOwnComputer
        ? action("phone", "Add a phone", invite, { class: "primary" })
        : !isFilming() &&
          action("camera", "Film with this phone", () => startFilming(), { class: "primary" }),
  },
};

const drawing = (way) => h("img", { src: `/static/placing/${way}.svg`, alt: "" });

const choices = (chosen) =>
  h(
    "div",
    { class: ["placings", chosen && "chosen"] },
    Object.entries(WAYS).map(([way, { name }]) =>
      h(
        "a",
        { class: "button", href: `#/place/${way}`, "aria-current": way === chosen && "page" },
        !chosen && drawing(way),
        name,
      ),
    ),
  );

/** For the New game page, until this computer has played or has been shown it. */
export function firstVisit() {
  const hasBeenHere = state.table.game || recall("placed") || recall("setup");
  if (hasBeenHere || !isOwnComputer || state.server.demo) return null;
  function skip() {
    remember("placed", true);
    card.remove();
  }
  const card = h(
    "section",
    { class: "card stack first-visit" },
    h(
      "div",
      { class: "row" },
      h("h2", { class: "grow" }, "First, where will the camera go?"),
      h("button", { onclick: skip }, "Skip"),
    ),
    choices(),
  );
  return card;
}

function practice(begin) {
  const { wanted, throws, verdict } = state.practice;
  if (state.table.halt === "paused") return h("p", {}, "Resume the camera to practise.");
  if (state.table.halt !== "setting_up") {
    return [
      h("p", {}, "A game is on, so throws count."),
      h("button", { onclick: begin }, "Practise without counting"),
    ];
  }
  const slots = Array.from({ length: wanted }, (_, n) => throws[n]);
  return [
    h("p", {}, `Throw ${wanted} times, and let the pigs lie for a moment.`),
    h(
      "ol",
      { class: "practice-throws" },
      slots.map((seen, n) => h("li", { class: seen && "landed" }, seen ?? `Throw ${n + 1}`)),
    ),
    verdict
      ? h("p", { class: ["verdict", verdict.name === "good" && "good"] }, verdict.text)
      : h("small", {}, "If a throw is not noticed, move closer, add light or try another surface."),
    verdict?.name === "good"
      ? h("a", { class: "button primary large", href: "#/" }, "Let’s play")
      : verdict && h("small", {}, "Then throw again."),
  ];
}

export function placingPage(way = "") {
  const isChosen = Object.hasOwn(WAYS, way);
  const top = h(
    "div",
    { class: "row page-heading" },
    h("h1", { class: "grow" }, "Place the camera"),
    h("a", { class: "button", href: "#/" }, isChosen ? "Done" : "Skip"),
  );
  if (!isChosen) return { element: h("div", { class: "page stack" }, top, choices()) };
  remember("placed", true);
  const camera = cameraPanel();
  const actions = h("div", { class: "row" });
  const results = h("div", { class: "stack", role: "status" });
  const game = state.table.game;
  let release = null;
  let spoken = state.practice.verdict && state.practice.round;

  function begin() {
    release?.();
    release = settingUp();
    told(request("/practice", "DELETE"));
  }

  // A phone that comes to film a game under way must not stop it.
  if (isOwnComputer || !game || game.over) begin();

  return {
    element: h(
      "div",
      { class: "page stack placing" },
      top,
      choices(way),
      h(
        "div",
        { class: "lobby" },
        h(
          "div",
          { class: "stack" },
          h(
            "section",
            { class: "card stack how" },
            drawing(way),
            h(
              "ol",
              {},
              WAYS[way].steps.map((step) => h("li", {}, step)),
            ),
            actions,
          ),
          h("section", { class: "card stack" }, h("h2", {}, "Practice throws"), results),
        ),
        camera.element,
      ),
    ),
    update() {
      if (state.table.game && state.table.game.id !== game?.id) location.hash = "#/";
      camera.update();
      redraw(actions, [caller.on, isFilming()], WAYS[way].actions);
      redraw(results, [state.practice, state.table.halt], () => practice(begin));
      const { round, verdict } = state.practice;
      if (verdict && round !== spoken) {
        spoken = round;
        if (caller.on) speak(verdict.text); // A tilted lid hides the screen.
      }
    },
    leave() {
      release?.();
      camera.leave();
    },
  };
}
