"""The detector, the crops and the classifier as one ONNX graph with YOLO's input and output.

    picture -> pyramid -> detector -> NMS -> crops -> classifier: is it a pig, and where exactly?
            -> turned crops of each pig -> classifier: which pose? -> boxes with six scores

It is the straight path of `vision.reader`, without the search for a hidden pig or the 3D fit.
Boxes are rows of centre and size throughout, as in YOLO's output.
"""

import math
from collections.abc import Sequence

import numpy as np
import onnx

from vision.networks import heads
from vision.networks.calibration import USUAL_SIGMA, Calibration
from vision.networks.crops import BEYOND, CROP, MARGIN, Square
from vision.networks.manifest import FINDER, READER, Manifest
from vision.reading import Pose
from vision.reading.anatomy import LANDMARKS
from vision.yolo.graph import Graph, Value
from vision.yolo.metadata import stamp

SIDE = 1536
"""Ultralytics shrinks each picture to this. A pig may be from a 60th of it to all of it."""
MOST_PIGS = 32

_LEVELS = 4
_LEAST_SCORE, _NMS_IOU = 0.15, 0.6
_SUPERSAMPLING = 2
_VIEWS = ((1.0, 0.0), (1.08, 0.14), (0.95, -0.14), (1.05, 0.5), (1.05, -0.5))
"""Scales and rolls, for test-time augmentation."""
_LEAST_BELIEF = 0.05
_SIGMA_UNIT, _LEAST_SIGMA = 0.05, 0.02
_CAUTION = 0.5
"""Log odds taken off every pig, since YOLO reports whatever scores over a quarter."""
_PART_OF = 0.65
"""A box that shares so much of the smaller one's area with a likelier box is the same pig."""
_POSES = len(Pose)


def joined_model(manifest: Manifest) -> bytes:
    """From any of Swineherd's model folders. Raises ModelError."""
    detector, classifier = (onnx.load_from_string(manifest.read(n)) for n in (FINDER, READER))
    detector.graph.name, classifier.graph.name = "detector", "classifier"
    calibration = Calibration.load(manifest)
    weights = calibration.evidence
    graph = Graph("images", (1, 3, SIDE, SIDE))

    boxes, scores = _proposals(graph.input, detector)
    # Sampling gives zero past the edge, which is then the grey that the classifier knows.
    picture = graph.input - BEYOND[0] / 255
    whole, cells = _classify(picture, classifier, boxes, _VIEWS[:1])
    boxes = _outlined(boxes, cells)
    belief = _belief(scores, whole, cells, weights)
    boxes, scores = _rows_where(belief, _LEAST_BELIEF, boxes, scores)

    whole, cells = _classify(picture, classifier, boxes, _VIEWS)
    scores = (scores * np.ones((1, len(_VIEWS)))).reshape(-1, 1)
    belief = _mean_of_views(_belief(scores, whole, cells, weights))
    boxes = _outlined(boxes, cells.op("Slice", [0], [2**31], [0], [len(_VIEWS)]))
    columns = classifier.graph.output[0].type.tensor_type.shape.dim[1].dim_value
    chances = _pose_chances(whole, tells_mirroring=columns >= heads.MIRRORED.stop)
    chances = _calibrated(chances, _mean_of_views(_log_sigma(cells)), calibration)

    rows = graph.op("Concat", boxes, chances * _without_repeats(boxes, belief), axis=1)
    rows = rows.op("Pad", [0, 0, MOST_PIGS, 0])[:MOST_PIGS]
    shape = 1, 4 + _POSES, MOST_PIGS
    model = graph.model(rows.transpose(1, 0).reshape(*shape), "output0", shape)
    stamp(model, f"Swineherd's pigs and their poses. {manifest.about}", list(Pose), SIDE)
    return bytes(model.SerializeToString())


def _proposals(picture: Value, detector: onnx.ModelProto) -> tuple[Value, Value]:
    """Boxes and their scores, from the picture at a half, a quarter and so on."""
    graph, levels = picture.graph, []
    for level in range(1, _LEVELS + 1):
        picture = picture.op("AveragePool", kernel_shape=(2, 2), strides=(2, 2))
        [found] = graph.call(detector, picture)
        levels.append(found * np.array([[2.0**level]] * 4 + [[1.0]]))
    found = graph.op("Concat", *levels, axis=2)
    boxes, scores = found[:, :4].transpose(0, 2, 1), found[:, 4:]
    least = (scores.max(2).reshape(1) * 0.5).op("Min", [_LEAST_SCORE])  # Never none at all.
    kept = boxes.op("NonMaxSuppression", scores, [MOST_PIGS], [_NMS_IOU], least, center_point_box=1)
    rows = found.transpose(0, 2, 1).reshape(-1, 5).op("Gather", kept[:, 2:].reshape(-1))
    return _rows_where(rows[:, 4:], _LEAST_SCORE, rows[:, :4], rows[:, 4:])


def _rows_where(score: Value, least: float, boxes: Value, scores: Value) -> tuple[Value, Value]:
    """The best row always stays, since not every runtime takes an empty batch."""
    wanted = score.op("GreaterOrEqual", score.max(0).op("Min", least)).reshape(-1)
    return boxes.op("Compress", wanted, axis=0), scores.op("Compress", wanted, axis=0)


def _classify(
    picture: Value, classifier: onnx.ModelProto, boxes: Value, views: Sequence[tuple[float, float]]
) -> list[Value]:
    """`whole` and `cells`, with a row for each view of each box."""
    fine = CROP * _SUPERSAMPLING
    steps = (np.arange(fine)[None, :, None] + 0.5) / fine - 0.5
    across, down = (
        np.array([Square(0, 0, 1, roll).turn[:, axis] * scale for scale, roll in views])[:, None]
        * steps
        for axis in (0, 1)
    )
    centres, sides = boxes[:, :2].reshape(-1, 1, 1, 1, 2), _sides(boxes).reshape(-1, 1, 1, 1, 1)
    points = (sides * down[:, :, None] + centres) + sides * across[:, None]
    grid = (points * (2 / SIDE) - 1.0).reshape(1, -1, fine, 2)
    strip = picture.op("GridSample", grid) * 255.0
    pool = _SUPERSAMPLING, _SUPERSAMPLING
    strip = strip.op("AveragePool", kernel_shape=pool, strides=pool)
    crops = strip.reshape(3, -1, CROP, CROP).transpose(1, 0, 2, 3)
    crops = crops - crops.mean(1, 2, 3)
    crops = crops / ((crops * crops).mean(1, 2, 3).op("Sqrt") + 3.0)
    no_known_pig = crops[:, :1, : heads.MASK, : heads.MASK] * 0.0
    return picture.graph.call(classifier, crops, no_known_pig)


def _sides(boxes: Value) -> Value:
    """Of the squares that are cut round them."""
    return boxes[:, 2:].max(1) * MARGIN


def _outlined(boxes: Value, cells: Value) -> Value:
    """The boxes of the classifier's masks, which fit better than the detector's."""
    graph, points = boxes.graph, 2 * heads.MASK
    mask = cells[:, heads.MASKS][:, :16].op("DepthToSpace", blocksize=4)
    mask = mask.op("Resize", None, [1.0, 1.0, 2.0, 2.0], mode="linear")
    spans = [mask.max(axis).reshape(-1, 1, points) for axis in (2, 3)]
    inside = graph.op("Concat", *spans, axis=1) > 0.0
    edges = np.arange(points + 1) / points - 0.5
    low = inside.op("Where", edges[:-1], 0.5).min(2).reshape(-1, 2)
    high = inside.op("Where", edges[1:], -0.5).max(2).reshape(-1, 2)
    sides = _sides(boxes)
    outlined = boxes[:, :2] + (low + high) * 0.5 * sides, (high - low) * sides
    return ((high - low).min(1) > 0.0).op("Where", graph.op("Concat", *outlined, axis=1), boxes)


def _belief(scores: Value, whole: Value, cells: Value, weights: Sequence[float]) -> Value:
    """The chance of a pig, from the part of `verification.evidence` that is about it alone."""
    no_pig = whole[:, heads.KIND].op("Softmax")[:, heads.NO_PIG :]
    log_sigma = _log_sigma(cells) - math.log(_SIGMA_UNIT)
    bias, per_score, per_pig, per_sigma, *_ = weights
    odds = _log_odds(scores) * per_score - _log_odds(no_pig) * per_pig + log_sigma * per_sigma
    return (odds + (bias - _CAUTION)).op("Sigmoid")


def _log_sigma(cells: Value) -> Value:
    """Of the keypoint sigma, in pig lengths."""
    heat = cells[:, heads.HEAT].reshape(0, len(LANDMARKS), -1).op("Softmax")
    sigmas = (cells[:, heads.SPREAD].reshape(0, len(LANDMARKS), -1).op("Exp") * heat).sum(2)
    sigmas = (sigmas * (MARGIN / heads.GRID)).op("Max", _LEAST_SIGMA)
    return sigmas.op("Log").mean(1).reshape(-1, 1)


def _log_odds(chance: Value) -> Value:
    chance = chance.op("Clip", 0.003, 0.997)
    return (chance / chance.graph.op("Sub", 1.0, chance)).op("Log")


def _pose_chances(whole: Value, tells_mirroring: bool) -> Value:
    """For a picture that is not mirrored."""
    chances = whole[:, :_POSES].op("Softmax")
    if tells_mirroring:
        chances = chances * (whole[:, heads.MIRRORED] * -1.0).op("Sigmoid")
    return _mean_of_views(chances)


def _calibrated(chances: Value, log_sigma: Value, calibration: Calibration) -> Value:
    """With `Calibration.inverse_temperature`, and summing to one."""
    excess = (log_sigma - math.log(USUAL_SIGMA)).op("Relu")
    inverse_temperature = (excess * -calibration.softening).op("Exp") * calibration.sharpness
    return ((chances + 1e-12).op("Log") * inverse_temperature).op("Softmax")


def _mean_of_views(rows: Value) -> Value:
    grouped = rows.transpose(1, 0).reshape(0, -1, len(_VIEWS))
    return grouped.mean(2).reshape(0, -1).transpose(1, 0)


def _without_repeats(boxes: Value, belief: Value) -> Value:
    """Zero for an ear, half a pig or a second box of one: ultralytics' NMS would keep those."""
    low, high = boxes[:, :2] - boxes[:, 2:] * 0.5, boxes[:, :2] + boxes[:, 2:] * 0.5
    inner_high = high.reshape(-1, 1, 2).op("Min", high)
    inner_low = low.reshape(-1, 1, 2).op("Max", low)
    shared = (inner_high - inner_low).op("Relu").op("ReduceProd", axes=[2], keepdims=0)
    areas = boxes[:, 2:].op("ReduceProd", axes=[1])
    same = shared > areas.op("Min", areas.transpose(1, 0)) * _PART_OF
    rank = belief - (belief * 0.0 + 1e-6).op("CumSum", 0)  # Of equals, the first wins.
    beaten = same.op("And", rank.transpose(1, 0) > rank).as_float().max(1)
    return belief - belief * beaten
