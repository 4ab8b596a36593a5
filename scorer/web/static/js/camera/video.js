// Draws the server's picture, asking for each frame only once the last one is shown.

import { socketTo } from "../state.js";

const FRAME_MS = 45;
const HIDDEN_MS = 400;

/** Returns the function that stops it. */
export function showVideo(canvas, resized) {
  let socket;
  let timer;
  let asked = 0;

  function ask() {
    if (document.hidden || !canvas.clientWidth) {
      timer = setTimeout(ask, HIDDEN_MS);
    } else if (socket.readyState === WebSocket.OPEN) {
      asked = performance.now();
      socket.send(`${Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2))}`);
    }
  }

  async function draw({ data }) {
    const frame = data.size ? await createImageBitmap(data).catch(() => null) : null;
    if (frame) {
      if (canvas.width !== frame.width || canvas.height !== frame.height) {
        Object.assign(canvas, { width: frame.width, height: frame.height });
        resized();
      }
      canvas.getContext("2d").drawImage(frame, 0, 0);
      frame.close();
    }
    if (socket.readyState === WebSocket.OPEN)
      timer = setTimeout(ask, asked + FRAME_MS - performance.now());
  }

  function open() {
    socket = Object.assign(socketTo("/api/camera/video"), { onopen: ask, onmessage: draw });
    socket.onclose = () => {
      clearTimeout(timer);
      timer = setTimeout(open, 1000);
    };
  }

  open();
  return () => {
    clearTimeout(timer);
    socket.onclose = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  };
}
