// The game as the whole table sees it.

import { unanswered } from "../api.js";
import { createStage } from "../camera/stage.js";
import { $, fill, h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { closeDialog, toast } from "../notices.js";
import { state } from "../state.js";
import { isBust, pointsText, posePad } from "../throws.js";
import { createCoach } from "./coach.js";
import { createControls } from "./controls.js";
import { throwByHand } from "./enter.js";
import { mend } from "./mend.js";
import { questionCard } from "./question.js";
import { lastThrow, playerCards, turnCard } from "./scoreboard.js";
import { scorepad } from "./scorepad.js";
import { createSeats } from "./seats.js";
import { createTicker } from "./ticker.js";
import { rematch, winnerCard } from "./winner.js";

/** The height in the picture at which large letters hide least. */
function clearOfPigs() {
  const { pigs, size } = state.camera;
  const room = (y) =>
    Math.min(1, ...pigs.map(({ box }) => Math.abs((box[1] + box[3]) / 2 / size[1] - y)));
  return `${100 * [0.85, 0.55, 0.25].reduce((best, y) => (room(y) > room(best) ? y : best))}%`;
}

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
  const controls = createControls(pad);
  const coach = createCoach();
  const players = h("ol", { class: "players", "aria-label": "Totals", tabindex: 0 });
  const turn = h("section", { class: "turn-slot" });
  const last = h("section", { class: "last-slot", "aria-label": "Last throw" });
  const question = h("section", { class: "question cover", "aria-label": "Question" });
  const winner = h("section", { class: "winner cover", "aria-label": "Result" });
  const ticker = createTicker();
  const flash = h("div", { class: "flash", "aria-hidden": "true" });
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
      [stage.element, flash, again, seats.banner],
      [question, seats.question, winner],
    ),
    ticker.element,
    turns,
    controls.element,
  );
  let drawn = null;

  function drawTable(table) {
    const { game } = table;
    const names = game.players.map(({ name }) => name);
    element.classList.toggle("asking", Boolean(table.question || table.seats.question));
    element.classList.toggle("over", game.over);
    redraw(players, game.version, () => playerCards(game));
    redraw(turn, game.version, () => turnCard(game));
    redraw(last, [game.last_throw, names], () => lastThrow(game));
    redraw(turns, game.version, () => scorepad(game, (move) => mend(game, move)));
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
    celebrate(game, before.game);
  }

  function showPlayerUp() {
    turns.scrollLeft = 0;
    const card = $(".up", players);
    if (!card) return;
    players.scrollLeft = card.offsetLeft - (players.clientWidth - card.clientWidth) / 2;
    players.scrollTop = card.offsetTop - (players.clientHeight - card.clientHeight) / 2;
  }

  /** Large letters over the picture, for those at the far end of the table. */
  function celebrate(game, before) {
    const [now, was] = [game.last_throw, before.last_throw];
    const newest = game.turns.at(-1);
    const show = (mood, ...words) =>
      fill(flash, h("p", { class: mood, style: { top: clearOfPigs() } }, words));
    if (
      now &&
      (now.move > before.version || (now.move === was?.move && now.throw.label !== was.throw.label))
    ) {
      if (isBust(now.throw)) show("bust", `${now.throw.label}!`);
      else show("scored", now.throw.label, h("b", {}, pointsText(now.throw)));
    } else if (newest?.ending === "banked" && newest.moves.at(-1).move > before.version) {
      show("banked", "Banked", h("b", {}, newest.points));
    }
  }

  return {
    element,
    update() {
      const { table, camera, server } = state;
      if (table !== drawn) drawTable(table);
      drawn = table;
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
