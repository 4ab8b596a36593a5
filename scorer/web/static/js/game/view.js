// The game as the whole table sees it.

import { unanswered } from "../api.js";
import { createStage } from "../camera/stage.js";
import { $, h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { closeDialog, toast } from "../notices.js";
import { state } from "../state.js";
import { posePad } from "../throws.js";
import { createCoach } from "./coach.js";
import { computerCard, isComputerUp } from "./computer.js";
import { createControls } from "./controls.js";
import { throwByHand } from "./enter.js";
import { mend } from "./mend.js";
import { createMoments } from "./moments.js";
import { questionCard } from "./question.js";
import { areRulesNew, knowRules } from "./rules.js";
import { lastThrow, playerCards, turnCard } from "./scoreboard.js";
import { scorepad } from "./scorepad.js";
import { createSeats } from "./seats.js";
import { createSum } from "./sum.js";
import { createTicker } from "./ticker.js";
import { rematch, winnerCard } from "./winner.js";

export function gamePage() {
  const pad = posePad(throwByHand);
  const stage = createStage([
    pad.element,
    h(
      "a",
      { class: "button quiet set-up", href: "#/camera", "aria-label": "Set up a camera" },
      icon("camera"),
      h("span", {}, "Set up a camera"),
    ),
  ]);
  const seats = createSeats(stage);
  stage.element.append(seats.overlay);
  const sum = createSum();
  const controls = createControls(pad, sum);
  const coach = createCoach();
  const players = h("ol", { class: "players", "aria-label": "Totals", tabindex: 0 });
  const turn = h("section", { class: "turn-slot" });
  const last = h("section", { class: "last-slot", "aria-label": "Last throw" });
  const question = h("section", { class: "question cover", "aria-label": "Question" });
  const winner = h("section", { class: "winner cover", "aria-label": "Result" });
  const ticker = createTicker();
  const computer = h("section", { class: "computer cover", "aria-label": "The computer’s turn" });
  const moments = createMoments();
  const again = h("button", { class: "primary again", onclick: rematch }, "Watch again");
  const turns = h("ol", { class: "scorepad", "aria-label": "Scorepad" });
  const element = h(
    "div",
    { class: "game" },
    players,
    h("div", { class: "now" }, turn, last, coach.element),
    h(
      "div",
      { class: "arena" },
      [stage.element, seats.banner, computer, sum.element, moments.element, again],
      [question, seats.question, winner],
    ),
    ticker.element,
    turns,
    controls.element,
  );
  let drawn = null;

  function drawTable(table) {
    const { game } = table;
    const [names, adding] = [game.players.map(({ name }) => name), Boolean(table.sum)];
    element.classList.toggle("asking", Boolean(table.question || table.seats.question));
    element.classList.toggle("over", game.over);
    element.classList.toggle("adding", adding);
    element.classList.toggle("computing", isComputerUp(game));
    const standing = [game.version, game.players, adding];
    redraw(players, standing, () => playerCards(game, adding));
    redraw(turn, standing, () => turnCard(game, adding));
    redraw(turns, standing, () => scorepad(game, (move) => mend(game, move), adding));
    const resting = table.halt !== null && table.halt !== "recording";
    redraw(computer, [standing, resting], () => isComputerUp(game) && computerCard(game, resting));
    sum.update(table);
    if (game.version !== drawn?.game.version) requestAnimationFrame(showNewestThrow);
    if (game.over) knowRules();
    question.dataset.target = table.question?.id;
    last.dataset.target = game.last_throw?.move;
    redraw(
      question,
      [table.question, names, table.question && game.version],
      () => table.question && questionCard(table.question, game),
    );
    redraw(winner, game.over && game.version, () => game.over && winnerCard(game));
    coach.update(table);
    if (drawn) markChanges(table, drawn);
  }

  function markChanges(table, before) {
    const { game } = table;
    const newQuestion = table.question?.id !== before.question?.id;
    if (newQuestion && $("dialog.answering")) {
      closeDialog();
      toast("That question was settled meanwhile.", "note");
    }
    // A question or a result fits on the screen, under the totals.
    if ((newQuestion && table.question) || game.over > before.game.over) scrollTo(0, 0);
    // Half a throw was for a moment that has gone, unless it was typed ahead of this very change.
    const movedOn = game.turn !== before.game.turn || table.latest_throw !== before.latest_throw;
    if (newQuestion || (movedOn && !unanswered.length)) pad.clear();
    if (game.turn !== before.game.turn) showPlayerUp();
    moments.show(table, before);
  }

  function showPlayerUp() {
    const card = $(".up", players);
    if (!card) return;
    players.scrollLeft = card.offsetLeft - (players.clientWidth - card.clientWidth) / 2;
    players.scrollTop = card.offsetTop - (players.clientHeight - card.clientHeight) / 2;
  }

  /** The latest turn comes first, but its newest throw last. */
  function showNewestThrow() {
    turns.scrollLeft = Math.max(0, turns.firstElementChild.offsetWidth - turns.clientWidth);
  }

  return {
    element,
    update() {
      const { table, camera, server } = state;
      if (table !== drawn) drawTable(table);
      drawn = table;
      const { game } = table;
      const about = [
        game.last_throw,
        game.players.map(({ name }) => name),
        table.sum,
        areRulesNew(),
      ];
      redraw(last, about, () => lastThrow(game, Boolean(table.sum)));
      element.classList.toggle("by-hand", !camera.has_picture);
      again.hidden = !(server.demo && camera.state === "ended");
      stage.update();
      seats.update(table);
      ticker.update(table);
      controls.update();
    },
    leave() {
      stage.leave();
      seats.leave();
      controls.leave();
    },
  };
}
