"""Draw the figure in docs/internals/contact.md, from the shipped model and a rendered pair."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from stills.showroom import one_behind_the_other
from vision.common.arrays import Floats, Pixels
from vision.geometry.contact import Survey
from vision.geometry.orientation import elevation, unit
from vision.pictures import Picture
from vision.reader.own import OwnModel

COLOURS = ((255, 214, 70), (110, 215, 255))
FIGURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "contact.jpg"


def dots(panel: Pixels, points: Floats, colour: tuple[int, int, int], radius: int) -> None:
    for point in np.rint(points).astype(int).tolist():
        cv2.circle(panel, point, radius, colour, -1, cv2.LINE_AA)


def main() -> None:
    shot = one_behind_the_other()
    pigs = OwnModel().predict(Picture.from_pixels(shot.pixels))
    survey = Survey.of(pigs)
    fit, size = survey.fit, len(shot.pixels)
    seen, fitted, above = shot.pixels.copy(), shot.pixels // 2, np.full_like(shot.pixels, 30)
    right = unit(np.cross((0, 0, 1), fit.up))
    to_plan = np.array([right, np.cross(right, fit.up)]).T * size / 2.4
    for pig, body, colour in zip(pigs, fit.bodies, COLOURS, strict=True):
        cv2.polylines(seen, [pig.outline.astype(np.int32)], True, colour, 2, cv2.LINE_AA)
        dots(seen, pig.landmarks, colour, 4)
        dots(fitted, fit.project(body.points[body.normals[:, 2] < 0]), colour, 1)
        dots(above, body.points[body.normals @ fit.up > 0] @ to_plan + size / 2, colour, 1)
    titles = (
        "The outlines meet",
        f"Fitted: camera at {elevation(fit.up):.0f} degrees",
        f"From above: gap {survey.gap.width:.2f} (true {shot.layout.gap:.2f})",
    )
    for panel, title in zip((seen, fitted, above), titles, strict=True):
        cv2.putText(panel, title, (14, 32), 0, 0.7, (255, 255, 255), 1, cv2.LINE_AA)
    Image.fromarray(np.hstack([seen, fitted, above])).save(FIGURE, quality=85)


if __name__ == "__main__":
    main()
