// Asks about a throw that the camera is not sure of, or that costs too much to take on trust.

import { aimAt, send } from "../api.js";
import { crops, gapZoom } from "../crops.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { closeDialog, openDialog, sentence } from "../notices.js";
import { askWhichIsWhich } from "../pages/which-pig.js";
import { bare, throwCard, throwGrid } from "../throws.js";
import { enterThrow } from "./enter.js";

const OFFERED = 4;

export async function answer(question, thrown) {
  if (document.querySelector("dialog.answering")) closeDialog();
  const body = { type: "answer", question: question.id, throw: thrown && bare(thrown) };
  if ((await send(body, aimAt())) && thrown && thrown !== question.throw) askWhichIsWhich();
}

export const answerByHand = (question) =>
  enterThrow("What was it?", (thrown) => answer(question, thrown), "answering");

function why({ doubts, stakes }) {
  const sentences = doubts.map((doubt) => `${sentence(doubt).replace(/\.$/, "")}.`);
  return h("p", { class: "why" }, [...sentences, stakes].join(" "));
}

export function questionCard(question, game) {
  const player = game.players[question.player];
  const pick = (thrown) => answer(question, thrown);
  if (!question.throw) {
    return [
      h("h2", {}, question.doubts.map(sentence).join(". ")),
      h("p", { class: "why" }, h("bdi", {}, player.name), ": throw again, or enter what it was."),
      h(
        "div",
        { class: "evidence" },
        question.replay &&
          h("img", { class: "replay", src: question.replay, alt: "A replay of the throw" }),
      ),
      h(
        "div",
        { class: "row answers" },
        h(
          "button",
          { class: "primary", onclick: () => pick(null) },
          "Throw again",
          h("kbd", {}, "Enter"),
        ),
        h("button", { onclick: () => answerByHand(question) }, "Enter it"),
      ),
    ];
  }
  const { label } = question.throw;
  if (question.kind === "repeat") {
    return [
      h("h2", {}, `${label}: is that a new throw?`),
      why(question),
      h("div", { class: "evidence" }, crops(question)),
      h(
        "div",
        { class: "row answers" },
        h("button", { class: "primary", onclick: () => pick(question.throw) }, "Yes, count it"),
        h("button", { onclick: () => pick(null) }, "No, the same throw"),
        h("button", { onclick: () => answerByHand(question) }, "Something else"),
      ),
    ];
  }
  const everything = () =>
    openDialog("What was it?", throwGrid(question.alternatives, pick)).classList.add(
      "wide",
      "answering",
    );
  return [
    h("h2", {}, question.amends === null ? `${label}?` : `It toppled: ${label} now?`),
    why(question),
    h("div", { class: "evidence" }, crops(question), gapZoom(question)),
    h(
      "div",
      { class: "throw-grid likeliest" },
      question.alternatives.slice(0, OFFERED).map((thrown) => throwCard(thrown, pick)),
    ),
    h(
      "div",
      { class: "row answers" },
      h(
        "button",
        { class: "primary", onclick: () => pick(question.throw) },
        icon("check"),
        h("span", {}, `Yes, ${label}`),
        h("kbd", {}, "Enter"),
      ),
      h("button", { onclick: everything }, "Something else"),
      h("button", { onclick: () => pick(null) }, "Not a throw"),
    ),
  ];
}
