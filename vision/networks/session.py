"""One network on ONNX Runtime, on a GPU if a provider for one is installed."""

import os
import threading
from contextlib import nullcontext

import numpy as np

from vision.common.arrays import Floats
from vision.common.cores import cores
from vision.networks.manifest import FINDER, Manifest, damaged

# Some builds of ONNX Runtime report usage over the network unless this is set before the import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

# Core ML is left out: it compiles again for each size of picture, which costs more than it saves.
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")


def providers() -> list[str]:
    installed = onnxruntime.get_available_providers()
    return [*(name for name in _GPUS if name in installed), "CPUExecutionProvider"]


def inference_session(
    content: bytes, threads: int | None, *, arena: bool = True
) -> onnxruntime.InferenceSession:
    """An `arena` keeps the memory of the largest input for ever, so it suits one size of input."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or min(4, cores())
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = options.enable_mem_pattern = arena
    # Idle threads must not spin: a still table should cost nothing.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(content, options, providers())


class Session:
    def __init__(self, manifest: Manifest, name: str, threads: int | None) -> None:
        content = manifest.read(name)
        try:
            self._session = inference_session(content, threads, arena=name != FINDER)
        except Exception as error:  # ONNX Runtime's errors share no narrower class.
            raise damaged(manifest.folder, f"{name} is not a network that can be run") from error
        self._inputs = [each.name for each in self._session.get_inputs()]
        direct_ml = "DmlExecutionProvider" in self._session.get_providers()
        self._turn = threading.Lock() if direct_ml else nullcontext()

    def run(self, *batches: Floats) -> list[Floats]:
        inputs = dict(zip(self._inputs, map(np.ascontiguousarray, batches), strict=True))
        with self._turn:
            return list(self._session.run(None, inputs))
