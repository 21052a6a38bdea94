"""One BGR picture in every encoding, laid out by hand as the kernel's V4L2 pages describe them."""

import numpy as np

from roadseg_ros.media.encodings_raw import RawImage

ORDERS = {"bgr": [0, 1, 2], "rgb": [2, 1, 0], "bgra": [0, 1, 2, 0], "rgba": [2, 1, 0, 0]}
BAYER = [f"bayer_{pattern}" for pattern in ("rggb", "bggr", "gbrg", "grbg")]
COLOR_ENCODINGS = [
    *(f"{family}{bits}" for family in [*ORDERS, *BAYER] for bits in (8, 16)),
    *("8UC3", "yuv422", "uyvy", "yuv422_yuy2", "yuyv", "nv12", "nv21", "nv24"),
]


def planes(bgr, encoding):
    """Each plane's rows, and the plane's stride as a multiple of the first's."""
    blue, green, red = np.moveaxis(bgr.astype(float), 2, 0)
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    limited = 16 + luma * 219 / 255, (blue - luma) / 1.772, (red - luma) / 1.402
    y = np.rint(limited[0]).astype(np.uint8)
    u, v = (np.rint(128 + chroma * 224 / 255).astype(np.uint8) for chroma in limited[1:])
    if encoding in ("nv12", "nv21"):
        pair = (u, v) if encoding == "nv12" else (v, u)
        return [(y, 1), (np.dstack(pair)[::2, ::2], 1)]
    if encoding == "nv24":
        return [(y, 1), (np.dstack([u, v]), 2)]
    if encoding in ("yuv422", "uyvy"):
        return [(np.dstack([u[:, ::2], y[:, ::2], v[:, ::2], y[:, 1::2]]), 1)]
    if encoding in ("yuv422_yuy2", "yuyv"):
        return [(np.dstack([y[:, ::2], u[:, ::2], y[:, 1::2], v[:, ::2]]), 1)]
    family = "bgr" if encoding == "8UC3" else encoding.rstrip("168")
    if family in ORDERS:
        values = bgr[..., ORDERS[family]]
    else:
        values = np.empty(bgr.shape[:2], np.uint8)
        for index, letter in enumerate(family.removeprefix("bayer_")):
            site = np.s_[index // 2 :: 2, index % 2 :: 2]
            values[site] = bgr[..., "bgr".index(letter)][site]
    return [(values.astype(np.uint16) << 8 | 0x5A if encoding.endswith("16") else values, 1)]


def encoded(bgr, encoding, padding=0, big_endian=False):
    data, steps = b"", []
    for values, stride in planes(bgr, encoding):
        ordered = values.astype(values.dtype.newbyteorder(">" if big_endian else "<"))
        rows = [row.tobytes() + b"\xee" * padding * stride for row in ordered]
        data += b"".join(rows)
        steps.append(len(rows[0]))
    return RawImage(*bgr.shape[:2], encoding, int(big_endian), steps[0], data)
