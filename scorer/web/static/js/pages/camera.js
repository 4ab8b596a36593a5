import { cameraPanel } from "../camera/panel.js";
import { h } from "../dom.js";
import { heading } from "./parts.js";

export function cameraPage() {
  const camera = cameraPanel();
  return {
    ...camera,
    element: h("div", { class: "page camera-page stack" }, heading("Camera"), camera.element),
  };
}
