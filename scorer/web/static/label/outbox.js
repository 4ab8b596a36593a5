// Talks to the server. Changes go out one at a time, and wait here for as long as they are refused.

const RETRY_MS = 2000;

/** The game's page sends people here with a batch's id, and perhaps a photo's. */
export const asked = Object.fromEntries(new URLSearchParams(location.search));
export const PHOTOS = asked.batch
  ? `/api/batches/${encodeURIComponent(asked.batch)}/photos`
  : "/api/photos";

export class Unreachable extends Error {}

export async function ask(path, method = "GET", body = undefined) {
  const options = {
    method,
    body: JSON.stringify(body),
    headers: { "content-type": "application/json" },
  };
  const reply = await fetch(`${PHOTOS}${path}`, options).catch(() => null);
  if (!reply) throw new Unreachable("the labelling program is not running");
  const content = await reply.json().catch(() => ({ error: reply.statusText }));
  if (!reply.ok) throw new Error(content.error);
  return content;
}

export class Outbox {
  #waiting = new Map();
  #listener;
  #sending;
  #retry;
  /** The photo whose last try failed, and the error. */
  failure = null;

  /** `listener` has `saved(photo, news, labels)` and `changed()`. */
  constructor(listener) {
    this.#listener = listener;
  }

  get size() {
    return this.#waiting.size;
  }

  holds(photo) {
    return this.#waiting.has(photo);
  }

  /** `labels` of null go back to the model's proposal. */
  add(photo, labels) {
    this.#waiting.delete(photo);
    this.#waiting.set(photo, labels);
    this.#send();
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#retry);
    let failure = null;
    for (const [photo, labels] of this.#waiting) {
      try {
        const news = await ask(`/${photo.id}`, labels ? "PUT" : "DELETE", labels ?? undefined);
        if (this.#waiting.get(photo) !== labels) continue;
        this.#waiting.delete(photo);
        this.#listener.saved(photo, news, labels);
      } catch (error) {
        failure = { photo, error };
      }
    }
    this.failure = this.size ? failure : null;
    this.#sending = false;
    if (this.size) this.#retry = setTimeout(() => this.#send(), RETRY_MS);
    this.#listener.changed();
  }
}
