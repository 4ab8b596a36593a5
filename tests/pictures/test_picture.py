import io
import struct
import zlib
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.painted import SIZE, painting
from vision.pictures import Picture, PictureError, find_pictures
from vision.pictures import picture as module

SCENE = painting("trotter", "snouter")


def encoded(image, kind, **options):
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


def differs(pixels, image):
    return np.abs(pixels.astype(int) - np.asarray(image.convert("RGB"))).mean()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *((kind, "RGB") for kind in ("JPEG", "PNG", "WEBP", "TIFF", "BMP")),
        *(("PNG", mode) for mode in ("RGBA", "P", "L", "LA", "1")),
        ("JPEG", "CMYK"),
        ("JPEG", "L"),
        ("TIFF", "CMYK"),
    ],
)
def test_every_format_and_mode_gives_rgb_whatever_the_name(tmp_path, kind, mode):
    file = tmp_path / "豚 é.DAT"
    file.write_bytes(encoded(SCENE.convert(mode), kind))
    assert differs(Picture.open(file).pixels(), SCENE.convert(mode)) < 3


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_16_bit_grey_keeps_its_shades(kind):
    ramp = np.tile(np.linspace(0, 65535, 256).astype(np.uint16), (4, 1))
    pixels = Picture.from_bytes(encoded(Image.fromarray(ramp), kind)).pixels()
    assert pixels[0, :, 1].tolist() == list(range(256))


def test_what_is_clear_shows_the_backdrop():
    clear = Image.new("RGBA", (8, 8), (255, 0, 0, 0))
    assert (Picture.from_bytes(encoded(clear, "PNG")).pixels() == 255).all()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_come_upright(kind, orientation):
    stored = SCENE.copy()
    stored.getexif()[0x0112] = orientation
    upright = ImageOps.exif_transpose(stored)
    picture = Picture.from_bytes(encoded(stored, kind, exif=stored.getexif()))
    assert picture.size == upright.size
    assert differs(picture.pixels(), upright) < 3


def test_a_phones_sideways_heic_comes_upright_with_its_time():
    file = Path(__file__).with_name("sideways.heic")
    picture = Picture.open(file)
    assert (picture.size, picture.taken) == (SIZE, datetime(2024, 5, 6, 7, 8, 9))
    assert differs(picture.pixels(), SCENE) < 3
    with pytest.raises(PictureError, match="cut off"):
        Picture.from_bytes(file.read_bytes()[:-300]).pixels()


def test_the_capture_time_is_read_and_a_blank_one_is_none():
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2024:05:06 07:08:09"
    assert Picture.from_bytes(encoded(SCENE, "JPEG", exif=exif)).taken == datetime(
        2024, 5, 6, 7, 8, 9
    )
    exif.get_ifd(0x8769)[0x9003] = "0000:00:00 00:00:00"
    assert Picture.from_bytes(encoded(SCENE, "JPEG", exif=exif)).taken is None


def test_a_motion_photos_trailing_video_is_ignored():
    content = encoded(SCENE, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 50
    assert differs(Picture.from_bytes(content).pixels(), SCENE) < 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "BMP"])
@pytest.mark.parametrize("share", [0.02, 0.6, 0.9])
def test_a_cut_off_file_is_called_that(kind, share):
    content = encoded(SCENE, kind)
    with pytest.raises(PictureError, match="cut off"):
        Picture.from_bytes(content[: max(20, int(len(content) * share))]).pixels(0.1)


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("scale", [1, 0.25])
def test_a_jpeg_needs_no_end_marker_but_every_pixel(progressive, scale):
    content = encoded(SCENE, "JPEG", progressive=progressive)
    whole = Image.fromarray(Picture.from_bytes(content).pixels(scale))
    assert differs(Picture.from_bytes(content[:-2]).pixels(scale), whole) < 2
    with pytest.raises(PictureError, match="cut off"):
        Picture.from_bytes(content[:-200]).pixels(scale)


@pytest.mark.parametrize("name", ["1.dng", "renamed.tif"])
def test_a_raw_file_is_not_read_by_its_thumbnail(tmp_path, name):
    SCENE.save(tmp_path / name, "TIFF", tiffinfo={50706: b"\1\4\0\0"})  # DNGVersion
    with pytest.raises(PictureError, match="camera raw"):
        Picture.open(tmp_path / name)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"<html>", "not a picture")])
def test_other_files_name_their_cause(content, cause):
    with pytest.raises(PictureError, match=cause):
        Picture.from_bytes(content)


def test_an_oversized_picture_is_refused_by_its_header():
    content = encoded(SCENE, "PNG")
    header = b"IHDR" + struct.pack(">II", 20000, 13000) + content[24:29]
    content = content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]
    with pytest.raises(PictureError, match="260 megapixels"):
        Picture.from_bytes(content)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_large_pictures_are_read_at_reduced_size(monkeypatch, kind):
    monkeypatch.setattr(module, "MAX_KEPT_PIXELS", 20_000)
    monkeypatch.setattr(module, "_STRIP_PIXELS", 1_100)
    picture = Picture.from_bytes(encoded(SCENE, kind))
    assert picture.size == SIZE
    assert differs(picture.pixels(), SCENE.reduce(2)) < 3


def test_folders_are_walked_in_natural_order_without_clutter(tmp_path):
    for name in ("IMG_10.JPG", "img_2.jpg", "b/1.png", "._IMG_10.JPG", ".DS_Store", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"x")
    (tmp_path / "scan").write_bytes(encoded(SCENE, "PNG"))
    found = [file.relative_to(tmp_path).as_posix() for file in find_pictures(tmp_path)]
    assert found == ["b/1.png", "img_2.jpg", "IMG_10.JPG", "scan"]
