// The rules card: the poses, and how this game is played.

import { recall, remember } from "../device.js";
import { h } from "../dom.js";
import { openDialog } from "../notices.js";
import { announce, state } from "../state.js";
import { catalogue, oneIn, posePicture, throwPicture } from "../throws.js";

const POSES = {
  side_dot: "On its side, dot up",
  side_no_dot: "On its side, dot hidden",
  razorback: "On its back",
  trotter: "On all four feet",
  snouter: "On its snout and front feet",
  leaning_jowler: "On its snout, an ear and a foot",
};

/** Until they have been read on this device, or a game has been finished on it. */
export const areRulesNew = () => !recall("knows_rules", false);
export const knowRules = () => remember("knows_rules", true);

const pose = ({ name, label, points, chance }) =>
  h(
    "li",
    {},
    posePicture(name),
    h("b", {}, label),
    h("span", { class: "worth" }, `${points} points`),
    h("small", {}, POSES[name], h("br"), `${Math.round(100 * chance)} in 100 pigs`),
  );

function together(name, words) {
  const thrown = catalogue.throws.find((one) => one.name === name);
  const often = thrown.chance ? oneIn(thrown) : "Almost never";
  return h(
    "li",
    {},
    throwPicture(thrown),
    h("p", {}, h("b", {}, thrown.label), ` ${words} `, h("small", {}, `${often}.`)),
  );
}

function howToPlay({ target, final_round, hog_call }) {
  const ending = final_round
    ? `When someone banks ${target}, everyone else has one more turn. The highest total wins.`
    : `The first to bank ${target} points wins.`;
  const lines = [
    ["Your turn.", "Throw both pigs, and add up their points. Throw again as often as you dare."],
    ["Bank", "to keep this turn’s points and pass the pigs on. Until then, you can lose them."],
    ["Winning.", ending],
    hog_call && [
      "Hog Call.",
      "With 20 points banked, shout “Sooee!” before someone’s throw, and name it. If you are " +
        "right, you take twice its points from their total. If not, they take them from yours.",
    ],
  ];
  return lines.filter(Boolean).map(([lead, rest]) => h("li", {}, h("b", {}, lead), ` ${rest}`));
}

export function showRules() {
  const rules = state.table.game?.rules ?? { target: 100 };
  const piggyback = rules.soft_piggyback ? "It counts as an Oinker." : "You are out of the game.";
  knowRules();
  announce();
  openDialog(
    "How to play",
    h(
      "div",
      { class: "rules stack" },
      h("ul", { class: "stack how-to" }, howToPlay(rules)),
      h("h3", {}, "What each pig is worth"),
      h("ul", { class: "poses-worth" }, catalogue.poses.map(pose)),
      h("h3", {}, "Two pigs together"),
      h(
        "ul",
        { class: "together" },
        together("sider", "Both on the same side: 1 point."),
        together("double_razorback", "Two of any other pose: add them up, and double it."),
        together("pig_out", "One dot up and one hidden. You lose this turn’s points."),
        together("oinker", "The pigs touch. You lose all your points, even the banked ones."),
        together("piggyback", `One pig is on top of the other. ${piggyback}`),
      ),
      h("small", {}, "How often is from John C. Kern’s count of 6,000 throws."),
    ),
  ).classList.add("wide");
}
