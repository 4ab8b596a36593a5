// What the server has announced, kept current over a WebSocket that reconnects by itself.

const SILENCE_MS = 25_000;
const RETRY_MS = 1000;

/** `link` is "connecting", "online", "offline", or "refused" when the secret is not accepted. */
export const state = {
  server: null,
  table: null,
  camera: null,
  practice: null,
  training: null,
  link: "connecting",
};

const listeners = new Set();

/** Returns the function that stops listening. */
export function onChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function announce() {
  for (const listener of listeners) listener();
}

/** A command's reply and the socket's news can overtake each other, so older tables are dropped. */
export function take(news) {
  const sameRun = !news.server || news.server.run === state.server?.run;
  const stale = sameRun && news.table?.serial <= state.table?.serial;
  Object.assign(state, news, stale ? { table: state.table } : {});
  announce();
}

export const socketTo = (path) => new WebSocket(location.origin.replace(/^http/, "ws") + path);

let events = null;
let activity = "playing";

/** Tells the server, now and after each reconnection. "setting_up" keeps throws out of any game. */
function declare(doing) {
  activity = doing;
  if (events?.readyState === WebSocket.OPEN) events.send(activity);
}

/** Keeps throws out of any game while someone can see this page. Returns the function that ends it. */
export function settingUp() {
  const leaving = new AbortController();
  const hold = () => declare(document.hidden ? "playing" : "setting_up");
  // A touch takes the camera back from Resume.
  for (const event of ["visibilitychange", "pointerdown", "keydown"])
    document.addEventListener(event, hold, { signal: leaving.signal });
  hold();
  return () => {
    leaving.abort();
    declare("playing");
  };
}

export function connect() {
  const socket = (events = socketTo("/api/events"));
  socket.onopen = () => declare(activity);
  let watchdog = setTimeout(lost, SILENCE_MS);
  socket.onclose = lost;
  socket.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE_MS);
    state.link = "online";
    take(JSON.parse(data));
  };

  // A phone that has slept may hold a dead socket that never reports closing.
  async function lost() {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    setTimeout(connect, RETRY_MS);
    if (state.link !== "refused") state.link = "offline";
    announce();
    const reply = await fetch("/api/throws").catch(() => null);
    if (reply?.status === 401) take({ link: "refused" });
  }
}
