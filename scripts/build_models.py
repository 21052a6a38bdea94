"""Rebuild models/*.npz from the labelled flights. The one argument is the folder of sets."""

import sys
from pathlib import Path

import cv2
import numpy as np

from roadseg_ros import Frame, Model
from roadseg_ros.frame import resized, size_of
from roadseg_ros.model import Colors, ModelState, Prior

PIXELS_A_FLIGHT = 6000
GREY_PIXELS = 24_000
WITH_GREYS = ("asphalt", "general")
FLIGHTS = {"uav_rural": "001101", "uav_brick": "040001", "uav_crossing": "200002"}
MODELS = {
    "asphalt": ("adaptive", ["uav_rural", "uav_crossing"]),
    "asphalt_hs": ("hs", ["uav_rural", "uav_crossing"]),
    "brick": ("adaptive", ["uav_brick"]),
    "brick_hs": ("hs", ["uav_brick"]),
    "general": ("adaptive", list(FLIGHTS)),
}


def draw_colors(flight: Path) -> tuple[np.ndarray, np.ndarray]:
    """As many road as background colours, drawn at random from all frames."""
    road, background = [], []
    for path in sorted(flight.glob("color/*.jpg")):
        color = Frame(cv2.imread(str(path))).reduced().color
        truth = cv2.imread(str(flight / "masks/road" / f"{path.stem}.png"), cv2.IMREAD_GRAYSCALE)
        inside = resized(truth, size_of(color)) > 127
        road.append(color[inside])
        background.append(color[~inside])
    random = np.random.default_rng(0)
    return (
        random.choice(np.concatenate(road), PIXELS_A_FLIGHT),
        random.choice(np.concatenate(background), PIXELS_A_FLIGHT),
    )


def plain_greys() -> np.ndarray:
    """Paving that the flights lack: dark to pale, and a little warm or cool."""
    random, shape = np.random.default_rng(0), (GREY_PIXELS, 1)
    tint = random.normal(0, 0.07, shape) * (1, 0, -1) + random.normal(0, 0.02, shape) * (0, 1, 0)
    return np.exp(random.uniform(np.log(45), np.log(190), shape) + tint).clip(0, 255).astype("u1")


def build(data: Path, method: str, flights: list[str], *, greys: bool) -> Model:
    road, background = zip(*(draw_colors(data / flight) for flight in flights), strict=True)
    source = (
        f"Colour statistics of AeroScapes {', '.join(FLIGHTS[flight] for flight in flights)}"
        " (Nigam, Huang and Ramanan, WACV 2018; CC BY-SA 4.0)"
    )
    road += (plain_greys(),) if greys else ()
    prior = Prior(Colors.count(np.vstack(road)), Colors.count(np.stack(background)), source)
    return Model.from_state(ModelState(method, targets=("road",), prior=prior))


if __name__ == "__main__":
    for name, (method, flights) in MODELS.items():
        path = Path(__file__).parents[1] / "models" / f"{name}.npz"
        build(Path(sys.argv[1]), method, flights, greys=name in WITH_GREYS).save(path)
        print(path)
