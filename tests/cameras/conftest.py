import pytest

from tests.cameras.servers import H264, RATE, ffmpeg


@pytest.fixture(scope="session")
def numbered(tmp_path_factory):
    """Three seconds in which each frame is brighter than the last."""
    path = tmp_path_factory.mktemp("video") / "numbered.mp4"
    drawn = f"nullsrc=64x48:r={RATE}:d=3,geq=lum=20+2*N:cb=128:cr=128"
    ffmpeg("-f", "lavfi", "-i", drawn, *H264, "-crf", 1, path)
    return path
