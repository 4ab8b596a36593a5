"""Finds the pigs in a picture: detect, verify, and look once for a hidden partner."""

from collections.abc import Sequence
from statistics import median

from vision.networks.classifier import Classifier, Prediction
from vision.networks.crops import WIDE, Image, Square
from vision.networks.detector import Detection, Detector
from vision.networks.heads import Cue
from vision.networks.verification import Candidate, Verified, Verifier, of_a_size, part_of
from vision.reading import Box

MOST_PIGS = 50
_MOST_DETECTIONS = 12
"""That are read from one level of the pyramid, where a throw is looked for."""
_SMALLEST = 14
"""Pixels. Below this nothing can be told from a crumb."""
# The detector's score that a box counts as, if the caller gave it or the classifier drew it.
_GIVEN, _DRAWN = 0.8, 0.35
_LEAST_SCORE = 0.0, 0.45, 0.7
"""For a box; one that would be a third pig or is of another size than the pigs; and both."""
_LIKELY = 0.4
_ALONE = 0.93
"""With more chance than this of lying clear, a pig hides no other."""
_WELL_CENTRED, _SAME_BOX = 0.72, 0.3
"""Intersections over union."""


class Cascade:
    """The candidates of one picture, and the `pigs` among them so far."""

    def __init__(
        self,
        detector: Detector,
        classifier: Classifier,
        verifier: Verifier,
        picture: Image,
        pig_size: float | None = None,
    ) -> None:
        self._detector, self._classifier, self._verifier = detector, classifier, verifier
        self._picture, self._pig_size = picture, pig_size
        self._frame = Box(0, 0, *picture.size)
        self._searched_under: list[Prediction] = []
        self.candidates: list[Candidate] = []
        self.pigs: list[Verified] = []

    def find_throw(self) -> list[Verified]:
        """Stops at the first level of the pyramid that gives two sure pigs."""
        for detections in self._detector.pyramid(self._picture):
            self._consider(detections[:_MOST_DETECTIONS])
            self._look_for_partner()
            if len(self._sure) > 1:
                break
        return self.pigs

    def find_all(self) -> list[Verified]:
        """The first pigs found tell which level suits the rest."""
        if self.find_throw():
            self._pig_size = median(pig.prediction.box.side for pig in self.pigs)
            detections = self._detector.at_size(self._picture, self._pig_size, crowded=True)
            self._classify([d for d in detections[: 2 * MOST_PIGS] if self._could_be_new(d.box)])
            pigs = [pig.prediction for pig in self.pigs]
            for pig in pigs:
                if sum(pig.box.intersection(other.box).area > 0 for other in pigs) == 1:
                    self._look_under(pig)
        return self.pigs

    def find_at(self, boxes: Sequence[Box]) -> list[Verified]:
        self._classify([Detection(_GIVEN, box) for box in boxes])
        self._look_for_partner()
        return self.pigs

    def find_boxes(self, trusted: Sequence[Box]) -> list[Box]:
        """The classifier is spared the pigs that are detected where they are `trusted` to be.

        No partner is looked for: over the many frames of a video, some would be imagined.
        """
        detector, picture, size = self._detector, self._picture, self._pig_size
        again: dict[Box, Box] = {}
        for detections in [detector.at_size(picture, size)] if size else detector.pyramid(picture):
            for box in trusted:
                if same := [seen for _, seen in detections if seen.iou(box) > _SAME_BOX]:
                    best = max(same, key=box.iou)
                    heaped = any(box.iou(other) > 0.1 for other in trusted if other is not box)
                    again[box] = box if heaped or best.iou(box) < 0.6 else best
            fresh = [d for d in detections if not any(_repeats(d.box, old) for old in again)]
            self._consider(fresh[:_MOST_DETECTIONS])
            if len(again) + len(self._sure) > 1:
                break
        new = (pig.prediction.box.intersection(self._frame) for pig in self.pigs)
        return [*again.values(), *(b for b in new if not any(_repeats(b, old) for old in again))]

    @property
    def _sure(self) -> list[Box]:
        return [pig.prediction.box for pig in self.pigs if pig.is_sure]

    def _consider(self, detections: Sequence[Detection]) -> None:
        """Best first. Those that could change nothing are not read."""
        left = list(detections)
        while left := [detection for detection in left if self._is_worth_reading(detection)]:
            # Two crops at once keep two cores busier than one after the other.
            both = len(left) > 1 and left[1].score > _LIKELY and not self.pigs
            count = 2 if both and not left[0].box.intersection(left[1].box).area else 1
            before = len(self.pigs)
            self._classify(left[:count])
            left = left[count:]
            if len(self.pigs) == before and len(self._sure) > 1:
                return  # The likeliest third pig was none, so the rest are the table's pattern.

    def _is_worth_reading(self, detection: Detection) -> bool:
        (score, box), sure = detection, self._sure
        odd_size = bool(sure) and not any(of_a_size(box, pig.side) for pig in sure)
        return score >= _LEAST_SCORE[(len(sure) > 1) + odd_size] and self._could_be_new(box)

    def _could_be_new(self, box: Box) -> bool:
        counted = any(part_of(box, pig) or box.iou(pig) > 0.75 for pig in self._sure)
        return box.side >= _SMALLEST and not counted

    def _classify(self, detections: Sequence[Detection]) -> None:
        squares = [Square.round(self._with_the_rest(box)) for _, box in detections]
        predictions = self._classifier.predict(self._picture, squares)
        for (score, box), prediction in zip(detections, predictions, strict=True):
            self.candidates.append(Candidate(self._centred(prediction, box), score))
        self.pigs = self._verifier.verify(self.candidates, self._pig_size)

    def _with_the_rest(self, box: Box) -> Box:
        """A thin box at the picture's edge is part of a pig that goes on outside."""
        across, down = (max(0.0, 0.9 * box.side - length) for length in (box.width, box.height))
        return Box(
            box.left - across * (box.left < 2),
            box.top - down * (box.top < 2),
            box.right + across * (box.right > self._frame.right - 2),
            box.bottom + down * (box.bottom > self._frame.bottom - 2),
        )

    def _centred(self, seen: Prediction, box: Box, known: Prediction | None = None) -> Prediction:
        """If the outline shows that the box was well off, the pig is read again."""
        if seen.is_pig > 0.3 and seen.box.intersection(self._frame).iou(box) < _WELL_CENTRED:
            [seen] = self._classifier.predict(self._picture, [Square.round(seen.box)], known)
        return seen

    def _look_for_partner(self) -> None:
        lone = self.pigs[0].prediction if self.pigs else self._verifier.heap(self.candidates)
        if lone and len(self.pigs) < 2:
            self._look_under(lone)

    def _look_under(self, lone: Prediction) -> None:
        """The detector takes a heap for one pig. Told of one, the classifier reads the other."""
        if lone in self._searched_under:
            return
        self._searched_under.append(lone)
        beside = [box for box in [lone.neighbour] if box and box.side > 0.4 * lone.box.side]
        if not beside and lone.cues[Cue.CLEAR] > _ALONE:
            return
        own = Square.round(lone.box)
        squares = [*map(Square.round, beside), own, own.widened(WIDE)]
        seen = self._classifier.predict(self._picture, squares, lone)
        best = max(seen, key=lambda one: self._verifier.log_odds(Candidate(one, _DRAWN)))
        centred = self._centred(best, best.square.inner_box, lone)
        self.candidates.append(Candidate(centred if centred.is_pig > 0.5 else best, _DRAWN, lone))
        self.pigs = self._verifier.verify(self.candidates, self._pig_size)


def _repeats(box: Box, whole: Box) -> bool:
    return box.iou(whole) > _SAME_BOX or part_of(box, whole)
