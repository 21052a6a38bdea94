"""The segmenter's parameters. Each setting of the library is one too."""

from __future__ import annotations

from ...media.overlay import STYLES
from ...model import Model
from ...model.sample import DEFAULT_TARGET
from ...model.shipped import DEFAULT_MODEL
from ...settings import METHODS, SETTINGS
from ..parameter_table import Parameter

SENSORS = ("thermal", "depth")

# These are read when the node is configured.
AT_CONFIGURE = (
    Parameter(
        "model",
        DEFAULT_MODEL,
        "A model's path, the name of a shipped or saved model, or `empty`.",
    ),
    Parameter("resume", True, "Resume the edits that earlier runs made to this model."),
    Parameter(
        "transport",
        "auto",
        "Which colour topic to read. `auto` takes raw if it has a publisher, else compressed.",
        choices=("auto", "raw", "compressed"),
    ),
    Parameter(
        "reliability",
        "auto",
        "The QoS of the image subscriptions. `auto` follows the publishers.",
        choices=("auto", "reliable", "best_effort"),
    ),
)

OF_NODE = (
    Parameter("autostart", True, "Configure and activate without a lifecycle manager.", live=False),
    Parameter("threads", 1, "How many threads OpenCV may use.", (1, 64), live=False),
    Parameter(
        "probability_encoding",
        "mono8",
        "`mono8` runs from 0 to 255, and `32FC1` from 0 to 1.",
        choices=("mono8", "32FC1"),
    ),
    Parameter("overlay_style", STYLES[0], "How the overlay shows the result.", choices=STYLES),
    Parameter(
        "overlay_width", 0, "Shrink a wider overlay to this, for a radio link. 0: never.", (0, 8192)
    ),
    Parameter("overlay_rate", 0.0, "The most overlays a second. 0: no limit.", (0, 240)),
    Parameter("clicks", False, "Take a sample at each click on the `~/click_*` topics."),
    Parameter(
        "click_size", 0.03, "A click's square, as a share of the frame's longer side.", (0.002, 0.5)
    ),
    Parameter("click_target", DEFAULT_TARGET, "The target that clicks teach."),
    Parameter(
        "sensor_tolerance",
        0.12,
        "Seconds by which a thermal or depth stamp may differ from the colour's.",
        (0, 10),
    ),
    Parameter(
        "sensor_wait", 0.03, "Seconds that a frame may wait for its thermal or depth.", (0, 5)
    ),
    *(
        Parameter(
            f"{sensor}_homography",
            (0.0,) * 9,
            f"Maps {sensor} pixels to colour pixels, row by row. Zeros: the same field of view.",
        )
        for sensor in SENSORS
    ),
)

# Unless the user sets one, each of these shows the model's own value.
OF_MODEL = (
    Parameter("method", Model().method, "How the samples become a mask.", choices=METHODS),
    *map(Parameter.of, SETTINGS.values()),
)

PARAMETERS = (*AT_CONFIGURE, *OF_NODE, *OF_MODEL)
