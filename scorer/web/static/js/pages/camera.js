import { cameraPanel } from "../camera/panel.js";
import { h } from "../dom.js";
import { heading } from "./parts.js";

export function cameraPage() {
  const camera = cameraPanel();
  const placing = h("a", { class: "button", href: "#/place" }, "Place the camera");
  return {
    ...camera,
    element: h(
      "div",
      { class: "page camera-page stack" },
      heading("Camera", placing),
      camera.element,
    ),
  };
}
