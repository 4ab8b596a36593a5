// Before the game: who plays, by which rules, and whether the camera can see.

import { command, request, unanswered } from "../api.js";
import { cameraPanel } from "../camera/panel.js";
import { recall, remember } from "../device.js";
import { fill, h, redraw } from "../dom.js";
import { createVideoChoice } from "../game/recording.js";
import { icon } from "../icons.js";
import { confirmFirst, sentence } from "../notices.js";
import { pigOf } from "../pigs.js";
import { colourOf } from "../players.js";
import { settingUp, state } from "../state.js";
import { gameRow } from "./history.js";
import { invitation } from "./invite.js";
import { toggle } from "./parts.js";
import { firstVisit } from "./placing.js";

const RULES = {
  hog_call: ["Hog Call", "Shout “Sooee!” and guess the next throw, for double its points."],
  final_round: [
    "Final round",
    "When someone reaches the target, everyone else gets one more turn.",
  ],
  soft_piggyback: ["Gentle Piggyback", "A Piggyback counts as an Oinker, and nobody is put out."],
};
const STYLES = { "": "None", careful: "Careful", bold: "Bold", perfect: "Perfect" };
const COMPUTER = -1;
const MOST_REGULARS = 6;

export function lobbyPage() {
  const camera = cameraPanel();
  const unfinished = h("section", { class: "stack" });
  request("/games?unfinished=true&limit=3").then(
    ({ games }) =>
      games.length &&
      fill(
        unfinished,
        h("h2", {}, "Or carry on"),
        h(
          "ul",
          { class: "stack" },
          games.map((game) => gameRow(game)),
        ),
      ),
    () => {},
  );
  const video = createVideoChoice();
  const known = state.table.game?.id;
  const own = { isStarting: false };
  /** Whether another device has started a game since this page was opened. */
  const isOvertaken = () => !own.isStarting && ![known, undefined].includes(state.table.game?.id);
  const form = newGameForm(video, own, isOvertaken);
  const started = h("div", { class: "card row", role: "status", hidden: true });
  let typed = false;
  form.addEventListener("input", () => (typed = true));

  const release = settingUp();
  const phones = h("section", { class: "card" });

  return {
    ...camera,
    isBeingFilledIn: () => typed && !unanswered.length,
    update() {
      camera.update?.();
      video.update();
      if (isOvertaken()) release();
      started.hidden = !isOvertaken();
      redraw(started, started.hidden, () => [
        h("p", { class: "grow" }, "A game was started on another device."),
        h("button", { class: "primary", onclick: () => (location.hash = "#/") }, "Join it"),
      ]);
      const { lan } = state.server;
      redraw(phones, lan, () => lan && invitation());
    },
    leave() {
      video.drop();
      release();
      camera.leave?.();
    },
    element: h(
      "div",
      { class: "lobby" },
      firstVisit(),
      h("div", { class: "stack" }, started, form, unfinished),
      h("div", { class: "stack" }, camera.element, phones),
    ),
  };
}

function newGameForm(video, own, isOvertaken) {
  const { game } = state.table;
  const seated = game?.seating.map((seat) => game.players[seat]).filter(({ left }) => !left);
  const last = game
    ? {
        players: seated.filter(({ computer }) => !computer).map(({ name }) => name),
        computer: seated.find(({ computer }) => computer)?.computer,
        rules: game.rules,
      }
    : recall("setup", { players: ["", ""], rules: { target: 100 } });
  const names = [...last.players];
  const rules = { ...last.rules };
  /** The seat that starts, or `COMPUTER`. */
  let first = 0;
  let known = [];
  const regulars = h("div", { class: "row regulars" });
  request("/players").then(
    ({ players }) => {
      known = players;
      showWhoIsKnown();
    },
    () => {},
  );
  const computer = h(
    "select",
    { onchange: () => first === COMPUTER && !computer.value && chooseFirst(0) },
    Object.entries(STYLES).map(([value, label]) =>
      h("option", { value, selected: value === last.computer }, label),
    ),
  );
  const drawn = h("p", { class: "drawn", role: "status" });
  const seats = h("ol", { class: "stack seats" });
  const problem = h("p", { class: "problem", role: "alert" });

  function drawSeats(focus) {
    fill(seats, names.map(seat));
    showWhoIsKnown();
    seats.querySelectorAll("input")[focus]?.focus();
  }

  /** A name that has played before takes its own colour, and the others are one tap away. */
  function showWhoIsKnown() {
    const seated = names.map((name) =>
      known.find((one) => one.name.toLowerCase() === name.trim().toLowerCase()),
    );
    seated.forEach((player, n) => {
      const colour = player ? colourOf(player)["--player"] : "var(--line)";
      seats.children[n].style.setProperty("--player", colour);
    });
    const others = known.filter((one) => !seated.includes(one)).slice(0, MOST_REGULARS);
    redraw(regulars, others, () => others.map(regular));
  }

  function regular(player) {
    function onclick() {
      const free = names.findIndex((name) => !name.trim());
      names[free < 0 ? names.length : free] = player.name;
      drawSeats();
    }
    const label = `Add ${player.name}`;
    return h(
      "button",
      { type: "button", style: colourOf(player), "aria-label": label, onclick },
      pigOf(player),
      h("bdi", {}, player.name),
    );
  }

  function chooseFirst(seat, words = "") {
    first = seat;
    drawn.textContent = words;
    drawSeats();
  }

  function drawWhoStarts() {
    const named = names.map((_, n) => n).filter((n) => names[n].trim());
    const lots = [...(named.length ? named : names.keys()), ...(computer.value ? [COMPUTER] : [])];
    const seat = lots[Math.floor(Math.random() * lots.length)];
    const name = seat === COMPUTER ? "The computer" : names[seat].trim() || `Player ${seat + 1}`;
    chooseFirst(seat, `${name} starts!`);
  }

  const seat = (name, n) =>
    h(
      "li",
      { class: "row" },
      h("input", {
        class: "grow",
        value: name,
        maxlength: 60,
        autocomplete: "off",
        placeholder: `Player ${n + 1}`,
        "aria-label": `Player ${n + 1}`,
        oninput({ target }) {
          names[n] = target.value;
          showWhoIsKnown();
        },
        onkeydown(event) {
          if (event.key !== "Enter" || !names[n].trim() || names[n + 1] !== "") return;
          event.preventDefault();
          drawSeats(n + 1);
        },
      }),
      h(
        "button",
        {
          type: "button",
          class: "starts",
          "aria-pressed": `${n === first}`,
          "aria-label": `Player ${n + 1} goes 1st`,
          onclick: () => chooseFirst(n),
        },
        "1st",
      ),
      h(
        "button",
        {
          type: "button",
          class: "quiet",
          "aria-label": `Remove player ${n + 1}`,
          disabled: names.length === 1,
          onclick() {
            names.splice(n, 1);
            chooseFirst(n === first ? 0 : first - (n < first));
          },
        },
        icon("close"),
      ),
    );

  function submit(event) {
    event.preventDefault();
    if (!isOvertaken() || state.table.game.over) return start();
    const playing = state.table.game.players.map(({ name }) => name).join(", ");
    confirmFirst(
      "Replace the game that is being played?",
      `${playing}: their game stops here, and stays in History.`,
      "Start a new game",
      start,
    );
  }

  async function start() {
    const taken = names.map((_, n) => n).filter((n) => names[n].trim());
    const setup = { players: taken.map((n) => names[n]), rules, computer: computer.value || null };
    if (unanswered.includes("new_game")) return;
    own.isStarting = true;
    try {
      const starter = first === COMPUTER ? taken.length : Math.max(0, taken.indexOf(first));
      await video.startWith(command({ type: "new_game", ...setup, first: starter }));
      if (!state.server.demo) remember("setup", setup);
      location.hash = "#/";
    } catch (refusal) {
      own.isStarting = false;
      fill(problem, sentence(refusal.message));
    }
  }

  drawSeats();
  return h(
    "form",
    { class: "card stack", onsubmit: submit },
    h("h1", {}, "Who’s playing?"),
    seats,
    regulars,
    h(
      "div",
      { class: "row halves" },
      h(
        "button",
        { type: "button", onclick: () => drawSeats(names.push("") - 1) },
        icon("add"),
        "Add a player",
      ),
      h("button", { type: "button", onclick: drawWhoStarts }, "Draw who starts"),
    ),
    drawn,
    h(
      "label",
      { class: "row setting" },
      h("span", { class: "grow" }, "Computer opponent"),
      computer,
    ),
    h(
      "label",
      { class: "row setting" },
      h("span", { class: "grow" }, "Play to"),
      h("input", {
        type: "number",
        min: 1,
        max: 100000,
        required: true,
        value: rules.target,
        oninput: ({ target }) => (rules.target = target.valueAsNumber),
      }),
    ),
    Object.entries(RULES).map(([rule, [label, hint]]) =>
      toggle(label, hint, rules[rule], (on) => (rules[rule] = on)),
    ),
    problem,
    h("button", { class: "primary large", type: "submit" }, "Start the game"),
    video.element,
  );
}
