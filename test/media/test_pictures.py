import struct
import zlib

import cv2
import numpy as np
import pytest
from footage import iou, load, road_mask, save, scene
from PIL import Image

from roadseg_ros import MediaError
from roadseg_ros.media.pictures import read_mask, read_picture, read_plane, write_picture

ROAD = road_mask()
WHITE = ROAD.astype(np.uint8) * 255


def paletted(indices, palette):
    picture = Image.fromarray(indices.astype(np.uint8))
    picture.putpalette(palette)
    return picture


@pytest.mark.parametrize("suffix", [".PNG", ".tif", ".bmp", ".ppm"])
def test_a_picture_round_trips(tmp_path, suffix):
    write_picture(tmp_path / f"straße 1{suffix}", scene())
    assert np.array_equal(read_picture(tmp_path / f"straße 1{suffix}"), scene())
    assert len(list(tmp_path.iterdir())) == 1


def test_a_jpeg_has_the_pixels_that_opencv_reads(tmp_path):
    path = save(tmp_path / "a.jpg", scene())
    assert np.abs(read_picture(path).astype(int) - load(path)).max() <= 1


def test_alpha_and_sixteen_bits_give_the_same_colours(tmp_path):
    deep = scene().astype(np.uint16) * 257
    for image in (cv2.cvtColor(scene(), cv2.COLOR_BGR2BGRA), deep):
        assert np.array_equal(read_picture(save(tmp_path / "a.png", image)), scene())
    grey = read_picture(save(tmp_path / "a.png", deep[..., 1]))
    assert np.array_equal(grey[..., 0], scene()[..., 1])


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
def test_exif_rotation_is_applied(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(scene()[..., ::-1])).save(tmp_path / f"a{suffix}", exif=exif)
    assert np.abs(read_picture(tmp_path / f"a{suffix}").astype(int) - scene()).mean() < 6


MASKS = {
    "0 and 255": Image.fromarray(WHITE),
    "0 and 1": Image.fromarray(WHITE // 255),
    "one bit": Image.fromarray(ROAD),
    "16 bits": Image.fromarray(ROAD.astype(np.uint16)),
    "soft edge": Image.fromarray(cv2.blur(WHITE, (3, 3))),
    "dark red": Image.fromarray(np.dstack([WHITE // 2, 0 * WHITE, 0 * WHITE])),
    "palette": paletted(ROAD, [0, 0, 0, 128, 0, 0]),
    "palette, white first": paletted(~ROAD, [255, 255, 255, 0, 0, 0]),
    "palette without black": paletted(ROAD, [68, 1, 84, 253, 231, 37]),
    "opaque alpha": Image.fromarray(WHITE).convert("RGBA"),
    "black on a clear layer": Image.fromarray(np.dstack([0 * WHITE] * 3 + [WHITE])),
    "white on a clear white layer": Image.fromarray(np.dstack([WHITE | 255] * 3 + [WHITE // 2])),
}


@pytest.mark.parametrize("kind", MASKS)
def test_masks_as_tools_save_them(tmp_path, kind):
    MASKS[kind].save(tmp_path / "mask.png")
    assert np.array_equal(read_mask(tmp_path / "mask.png"), ROAD)


def test_a_jpeg_masks_noise_is_not_marked(tmp_path):
    disc = cv2.circle(np.zeros((120, 160), np.uint8), (70, 60), 37, 255, -1)
    assert iou(read_mask(save(tmp_path / "mask.jpg", disc)), disc) > 0.995


def test_a_picture_of_several_classes_needs_a_value(tmp_path):
    classes = ROAD * np.uint8(2)
    classes[:20, :20] = 5
    path = save(tmp_path / "labels.png", classes)
    with pytest.raises(MediaError, match="several classes"):
        read_mask(path)
    assert np.array_equal(read_mask(path, 2), ROAD)


@pytest.mark.parametrize(("dtype", "suffix"), [("u1", ".png"), ("u2", ".png"), ("f4", ".tif")])
def test_thermal_and_depth_keep_their_values(tmp_path, dtype, suffix):
    plane = (np.arange(60_000).reshape(200, 300) * 1.01).astype(np.uint32).astype(dtype)
    found = read_plane(save(tmp_path / f"plane{suffix}", plane))
    assert found.dtype == dtype
    assert np.array_equal(found, plane)


def test_false_colour_thermal_is_refused(tmp_path):
    with pytest.raises(MediaError, match="false colour"):
        read_plane(save(tmp_path / "thermal.png", scene()))


@pytest.mark.filterwarnings("ignore:Image size")
@pytest.mark.parametrize("size", [(20_000, 10), (12_000, 12_000), (100_000, 100_000)])
def test_a_small_file_that_claims_to_be_huge_is_refused(tmp_path, size):
    data = bytearray(save(tmp_path / "a.png", scene()).read_bytes())
    struct.pack_into(">II", data, 16, *size)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(MediaError, match="the limit is"):
        read_picture(tmp_path / "a.png")


def test_failures_name_the_file_and_the_cause(tmp_path):
    with pytest.raises(MediaError, match=r"absent\.png: No such file"):
        read_picture(tmp_path / "absent.png")
    with pytest.raises(MediaError, match=r"a\.png: No such file"):
        write_picture(tmp_path / "absent" / "a.png", scene())
    with pytest.raises(MediaError, match=r"must end in one of \.png"):
        write_picture(tmp_path / "a.txt", scene())
