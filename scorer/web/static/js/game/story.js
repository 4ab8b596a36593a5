// The story of a finished game, on the winner's screen and as one picture to keep.

import { request, told } from "../api.js";
import { crops } from "../crops.js";
import { $, fill, h } from "../dom.js";
import { colourOf, result } from "../players.js";

const [WIDTH, MARGIN, SIDE] = [1080, 60, 150];
const [FELT, CREAM, MUTED] = ["#123a32", "#fff6e9", "#a9cabd"];

/** Fills itself in. `save` waits for that. */
export function createStory(game) {
  const element = h("div", { class: "story" });
  const line = ({ title, player, text }) =>
    h("li", { style: colourOf(game.players[player]) }, h("b", {}, title), ` ${text}`);
  const best = (move) =>
    h(
      "li",
      { style: colourOf(game.players[move.player]) },
      crops(move),
      h("span", {}, move.throw.label),
      h("bdi", {}, game.players[move.player].name),
    );
  const asked = request(`/games/${game.id}/story`).then((story) => {
    fill(
      element,
      h("ul", { class: "lines" }, story.lines.map(line)),
      h("ul", { class: "best", "aria-label": "The best throws" }, story.best_throws.map(best)),
    );
    return story;
  });
  asked.catch(() => {}); // The chart shows the refusal.

  async function save() {
    const story = await told(asked);
    if (!story) return;
    const link = h("a", { download: `swineherd-game-${game.id}.png` });
    link.href = (await poster(game, story, element)).toDataURL();
    link.click();
  }
  return { element, save };
}

function wrapped(pen, text, room) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && pen.measureText(longer).width > room) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

/** Drawn on a canvas that is surely tall enough, and then cut to length. */
async function poster(game, story, shown) {
  const canvas = h("canvas", { width: WIDTH, height: 2600 + 60 * game.players.length });
  const pen = canvas.getContext("2d");
  const ink = (player) => colourOf(game.players[player])["--player"];
  const room = WIDTH - 2 * MARGIN;
  let y = MARGIN;

  function write(text, size, colour, [x, width] = [MARGIN, room]) {
    Object.assign(pen, { font: `500 ${size}px Fredoka, sans-serif`, fillStyle: colour });
    for (const line of wrapped(pen, text, width)) pen.fillText(line, x, (y += 1.25 * size), width);
  }

  pen.fillStyle = FELT;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  write(result(game.winners.map((one) => game.players[one].name)), 84, ink(game.winners[0] ?? 0));
  const day = new Date(game.started).toLocaleDateString(undefined, { dateStyle: "long" });
  write(`Pass the Pigs, ${day}`, 32, MUTED);
  y += 24;
  const ranked = game.seating.slice().sort((a, b) => game.players[b].total - game.players[a].total);
  for (const one of ranked)
    write(`${game.players[one].name}  ${game.players[one].total}`, 44, ink(one));

  const lines = shown.parentElement.querySelectorAll(".plot polyline");
  if (lines.length) {
    y += 20;
    write("Chance of winning", 32, MUTED);
    Object.assign(pen, { lineWidth: 6, lineJoin: "round" });
    lines.forEach((line, player) => {
      pen.beginPath();
      for (const at of line.points) pen.lineTo(MARGIN + (at.x * room) / 100, y + 24 + 2.2 * at.y);
      pen.strokeStyle = ink(player);
      pen.stroke();
    });
    y += 250;
  }
  for (const { title, player, text } of story.lines) {
    y += 20;
    write(title, 38, ink(player));
    write(text, 34, CREAM);
  }
  const top = y + 40;
  let bottom = y;
  for (const [n, move] of story.best_throws.entries()) {
    const column = [MARGIN + (n * room) / 3, 2 * SIDE];
    const pictures = $(".best", shown).children[n].querySelectorAll("canvas, img");
    for (const [k, picture] of pictures.entries()) {
      await picture.decode?.().catch(() => {});
      pen.drawImage(picture, column[0] + k * SIDE, top, SIDE - 4, SIDE - 4);
    }
    y = top + SIDE;
    write(move.throw.label, 28, CREAM, column);
    write(game.players[move.player].name, 28, ink(move.player), column);
    bottom = Math.max(bottom, y);
  }
  const cut = h("canvas", { width: WIDTH, height: Math.round(bottom + MARGIN) });
  cut.getContext("2d").drawImage(canvas, 0, 0);
  return cut;
}
