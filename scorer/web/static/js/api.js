// Requests to the server. Refusals arrive as sentences that are fit to show.

import { toast } from "./notices.js";
import { take } from "./state.js";

export class Refusal extends Error {
  constructor(status, details) {
    super(details.error ?? `The server answered with status ${status}.`);
    Object.assign(this, { status, details });
  }
}

/** `body` is a picture or anything that JSON can hold. Throws a `Refusal`. */
export async function request(path, method = "GET", body = undefined) {
  const options = { method };
  if (body instanceof Blob) {
    Object.assign(options, { body, headers: { "content-type": "application/octet-stream" } });
  } else if (body !== undefined) {
    Object.assign(options, {
      body: JSON.stringify(body),
      headers: { "content-type": "application/json" },
    });
  }
  const reply = await fetch(`/api${path}`, options).catch(() => null);
  if (!reply) throw new Refusal(0, { error: "The game cannot be reached. Is it still running?" });
  const content = await reply.json().catch(() => ({}));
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

let queue = Promise.resolve();

/** Commands go out in the order tapped. A function is asked for its command only when it is due. */
export function command(body) {
  const sent = queue.then(async () => {
    const news = await request("/commands", "POST", typeof body === "function" ? body() : body);
    take({ server: news.server, table: news.table });
    return news;
  });
  queue = sent.catch(() => {});
  return sent;
}

export const send = (body) => told(command(body));
