// Talks to the server. Changes go out one at a time, and wait here for as long as they are refused.

const RETRY_MS = 2000;

/** The game's page sends people here with a batch's id, and perhaps a photo's. */
export const asked = Object.fromEntries(new URLSearchParams(location.search));
export const API = asked.batch ? `/api/batches/${encodeURIComponent(asked.batch)}` : "/api";

export class Unreachable extends Error {}
class Stale extends Error {}

export async function ask(path, method = "GET", body = undefined) {
  const options = {
    method,
    body: JSON.stringify(body),
    headers: { "content-type": "application/json" },
  };
  const reply = await fetch(`${API}${path}`, options).catch(() => null);
  if (!reply) throw new Unreachable("the labelling program is not running");
  const content = await reply.json().catch(() => ({ error: reply.statusText }));
  if (!reply.ok) throw new (reply.status === 409 ? Stale : Error)(content.error);
  return content;
}

export class Outbox {
  #waiting = new Map();
  #listener;
  #sending;
  #retry;
  /** The photo whose last try failed, and the error. */
  failure = null;
  /** Counts the replies, to tell a list of photos that one may have overtaken. */
  replies = 0;

  /** `listener` has `saved(photo, news, labels)`, `stale(photo)` and `changed()`. */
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
        const address = `/photos/${photo.id}?seen=${photo.revision}`;
        const news = await ask(address, labels ? "PUT" : "DELETE", labels ?? undefined);
        photo.revision = news.revision;
        this.replies += 1;
        if (this.#waiting.get(photo) !== labels) continue;
        this.#waiting.delete(photo);
        this.#listener.saved(photo, news, labels);
      } catch (error) {
        if (error instanceof Stale) {
          this.#waiting.delete(photo);
          this.#listener.stale(photo);
        } else failure = { photo, error };
      }
    }
    this.failure = this.size ? failure : null;
    this.#sending = false;
    if (this.size) this.#retry = setTimeout(() => this.#send(), RETRY_MS);
    this.#listener.changed();
  }
}
