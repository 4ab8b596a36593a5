// Requests to the server. Refusals arrive as sentences that are fit to show.

import { toast } from "./notices.js";
import { announce, onChange, state, take } from "./state.js";

const UNREACHED = 0;
const RETRY_DELAYS_MS = [300, 1200];
const COMMAND_TIMEOUT_MS = 8000;
const WITHOUT_ID = ["camera", "mark"];

export class Refusal extends Error {
  constructor(status, details) {
    super(details.error ?? `The server answered with status ${status}.`);
    Object.assign(this, { status, details });
  }
}

/** `body` is a picture or anything that JSON can hold. Throws a `Refusal`. */
export async function request(path, method = "GET", body = undefined, signal = undefined) {
  const options = { method, signal };
  if (body instanceof Blob) {
    Object.assign(options, { body, headers: { "content-type": "application/octet-stream" } });
  } else if (body !== undefined) {
    Object.assign(options, {
      body: JSON.stringify(body),
      headers: { "content-type": "application/json" },
    });
  }
  const reply = await fetch(`/api${path}`, options).catch(() => null);
  const text = await reply?.text().catch(() => null);
  if (typeof text !== "string") {
    throw new Refusal(UNREACHED, { error: "The game cannot be reached. Is it still running?" });
  }
  const content =
    reply.headers.get("content-type")?.includes("json") && text ? JSON.parse(text) : {};
  if (!reply.ok) throw new Refusal(reply.status, content);
  return content;
}

/** Shows a refusal to the user, and then resolves to null. */
export const told = (promise) =>
  promise.catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
    return null;
  });

/** The types of this device's actions that the server has not answered yet, oldest first. */
export const unanswered = [];

// Resolves, once the next action may go, to the table that the last one left, if that is known.
let line = Promise.resolve(null);
let outages = 0;

const TARGETS = {
  version: (table) => table.game.version,
  turn: (table) => table.game.turn,
  latest_throw: (table) => table.latest_throw,
  queued: (table) => table.queued,
  question: (table) => (table.queued === 1 && table.question?.id) || "",
};

/**
 * Names the game and these `TARGETS` as they are seen now, for a command to be sent later.
 * Someone who types ahead of the server means the table as their own actions will leave it.
 */
export function aimAt(...targets) {
  const seen = state.table;
  const named = (table) => ({
    game: seen.game.id,
    ...Object.fromEntries(targets.map((name) => [name, TARGETS[name](table)])),
  });
  if (!unanswered.length) return Promise.resolve(named(seen));
  return line.then((left) => named(left?.game?.id === seen.game.id ? left : seen));
}

// `crypto.randomUUID` is missing on plain HTTP.
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

const lost = () =>
  new Refusal(UNREACHED, {
    error: "The game cannot be reached, so that may not have counted. Look again when it is back.",
  });

/** An action carries an id, so sending it again is harmless if only the reply was lost. */
async function deliver(attempt) {
  const delays = state.link === "online" ? [...RETRY_DELAYS_MS] : [];
  for (let retried = false; ; retried = true) {
    try {
      return { news: await attempt(), retried };
    } catch (error) {
      if (error.status !== UNREACHED) throw error;
    }
    if (!delays.length) {
      outages += 1;
      throw lost();
    }
    await new Promise((resume) => setTimeout(resume, delays.shift()));
  }
}

/** Actions go out in the order tapped. The next goes after the reply, or once `placed`. */
function inTurn(type, target, attempt, placed = new Promise(() => {})) {
  const outagesBefore = outages;
  const delivered = Promise.all([target, line])
    .then(async ([aim]) => {
      if (outages !== outagesBefore) throw lost();
      const reply = await deliver(() => attempt(aim));
      take({ server: reply.news.server, table: reply.news.table });
      return reply;
    })
    .finally(() => {
      unanswered.splice(unanswered.indexOf(type), 1);
      announce();
    });
  const left = delivered.then(({ news, retried }) => (retried ? null : news.table));
  line = Promise.race([left.catch(() => null), placed]);
  unanswered.push(type);
  announce();
  return delivered.then(({ news }) => news);
}

/** `target` comes from `aimAt`. Throws a `Refusal`. */
export function command(body, target) {
  const id = WITHOUT_ID.includes(body.type) ? undefined : newId();
  return inTurn(body.type, target, (aim) =>
    request(
      "/commands",
      "POST",
      { ...aim, ...body, id },
      AbortSignal.timeout?.(COMMAND_TIMEOUT_MS),
    ),
  );
}

export const send = (body, target) => told(command(body, target));

/** What is tapped next goes as soon as the server holds the photo's place. */
export function sendPhoto(file, target) {
  const id = newId();
  let stopWatching;
  const placed = new Promise((resolve) => {
    stopWatching = onChange(() => state.table.photos.includes(id) && resolve(null));
  });
  const upload = (aim) => request(`/photo?${new URLSearchParams({ ...aim, id })}`, "POST", file);
  return told(inTurn("photo", target, upload, placed).finally(stopWatching));
}
