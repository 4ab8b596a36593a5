"""Checks of everything but cameras. None uses the network or changes what is stored."""

import importlib
import itertools
import platform
import shutil
import tempfile
import time
from collections.abc import Iterator
from importlib import metadata

from scorer.doctor.checkup import Checkup, Health
from scorer.doctor.libraries import LIBRARIES, REINSTALL, remedy
from scorer.storage.home import home
from scorer.text.terminal import counted
from vision.common.bundled import bundled
from vision.common.cores import cores
from vision.common.invocation import PROGRAM, pip_install

_LOW_SPACE = 500_000_000
_VERSIONS_SHOWN = ("onnxruntime", "opencv-python", "av", "numpy", "pillow", "fastapi")
_CODECS = {"h264": "H.264", "hevc": "HEVC", "vp9": "VP9", "mjpeg": "MJPEG"}
_FRAMES_DECODED = 50


def system() -> str:
    python = f"{platform.python_implementation()} {platform.python_version()}"
    about = f"{python}, {platform.platform()}, {counted(cores(), 'core')}"
    return f"swineherd {_version('swineherd')}, {about}"


def check_install() -> Iterator[Checkup]:
    whole = True
    for name, module in LIBRARIES.items():
        try:
            importlib.import_module(module)
        except Exception as error:
            whole, known = False, isinstance(error, ImportError) and remedy(error)
            yield Checkup(Health.FAILED, f"{name} does not load: {error}", known or REINSTALL)
    if whole:
        versions = (f"{name} {_version(name)}" for name in (*_VERSIONS_SHOWN, "torch"))
        yield Checkup(Health.GOOD, ", ".join(versions))


def check_data_folder() -> Iterator[Checkup]:
    from scorer.storage import GameStore

    folder = home().absolute()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
            file.write(b"pigs")
    except OSError as error:
        advice = "Make it writable, or set SWINEHERD_HOME to another folder."
        yield Checkup(Health.FAILED, f"cannot write in {folder}: {error.strerror}", advice)
        return
    games, problems = 0, list[str]()
    if (folder / "games.sqlite").exists():
        with GameStore.open(folder) as store:
            games = len(store.games(problems=problems))
    free = shutil.disk_usage(nearest).free
    found = f"{folder}, {counted(games, 'game')}, {free / 1e9:.1f} GB free"
    if free < _LOW_SPACE:
        yield Checkup(Health.POOR, found, "Free some space: on a full disk no move can be saved.")
    else:
        yield Checkup(Health.GOOD, found)
    for problem in problems:
        yield Checkup(Health.POOR, problem, "The other games still work.")


def check_model(choice: str | None) -> Iterator[Checkup]:
    from scorer.referee.sources.feed import video_reader
    from scorer.storage.models import chosen_model
    from vision.pictures import Picture

    folder = chosen_model(choice)
    reader = video_reader(folder)
    picture = Picture.from_bytes((bundled("samples") / "throw_1.jpg").read_bytes())
    reader.read(picture)  # The first reading also sets the networks up.
    began = time.perf_counter()
    poses = sorted(str(pig.pose) for pig in reader.read(picture).pigs)
    name, taken = folder or "bundled", time.perf_counter() - began
    if poses == ["snouter", "trotter"]:
        yield Checkup(Health.GOOD, f"{name}, read a sample photo rightly in {1000 * taken:.0f} ms")
        return
    found = f"{name}, read a snouter and a trotter as {', '.join(poses) or 'no pigs'}"
    if folder is None:
        yield Checkup(Health.FAILED, found, REINSTALL)
    else:  # One that was taught other pigs may still read those well.
        advice = f"If it misreads your pigs too: {PROGRAM} models use bundled"
        yield Checkup(Health.POOR, found, advice)


def check_video() -> Iterator[Checkup]:
    import av

    from scorer.live.demo_film import Demo
    from vision.cameras.video_file import VideoFile

    with VideoFile(Demo.load().video) as video:
        began = time.perf_counter()
        frames = itertools.islice(iter(video.read, None), _FRAMES_DECODED)
        shapes = [frame.bgr.shape for frame in frames]
        rate = len(shapes) / (time.perf_counter() - began)
    height, width, _ = shapes[0]
    found = f"decoded the demo, {width}x{height}, at {rate:.0f} frames a second"
    if missing := [name for codec, name in _CODECS.items() if codec not in av.codecs_available]:
        command = pip_install("--force-reinstall", "--only-binary=av", "av")
        advice = f"Install PyAV's own wheel: {command}"
        yield Checkup(Health.POOR, f"{found}, but lacks {', '.join(missing)}", advice)
    else:
        yield Checkup(Health.GOOD, f"{found}; has {', '.join(_CODECS.values())}")


def check_network() -> Iterator[Checkup]:
    from scorer.web import lan
    from scorer.web.hosting import USUAL_PORT

    addresses = lan.addresses()
    if not addresses:
        advice = "Join a Wi-Fi network to add a phone. Playing on this computer needs none."
        yield Checkup(Health.POOR, "this computer is on no network", advice)
        return
    first, *others = addresses
    found = f"sharing will offer {first}" + (f"; also has {', '.join(others)}" if others else "")
    yield Checkup(Health.GOOD, found, lan.firewall_advice(USUAL_PORT, USUAL_PORT + 1))


def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "not installed"
