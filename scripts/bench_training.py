"""A training step of the classifier on this processor, in each way of running it."""

import statistics
import time
from contextlib import AbstractContextManager, nullcontext

import torch

from vision.networks.crops import CROP
from vision.networks.heads import MASK
from vision.training.nets import ClassifierNet
from vision.training.precision import quickest
from vision.training.winograd import quickened

BATCH = 48


def step(net: ClassifierNet, way: AbstractContextManager[object]) -> float:
    crops, known = torch.randn(BATCH, 3, CROP, CROP), torch.zeros(BATCH, 1, MASK, MASK)
    began = time.process_time()
    with way:
        whole, cells = net(crops, known)
    (whole.sum() + cells.sum()).backward()
    return time.process_time() - began


def main() -> None:
    torch.set_num_threads(1)
    net = ClassifierNet().train()
    net.to(memory_format=torch.channels_last)
    for name, way in (("float32", nullcontext), ("Winograd", quickened), ("in use", quickest)):
        _, *times = (step(net, way(net)) for _ in range(4))
        print(f"{name}: {1000 * statistics.median(times) / BATCH:.0f} ms a crop, on one core")


if __name__ == "__main__":
    main()
