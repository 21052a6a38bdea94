"""Remakes docs/images/teach.png: scripts/env --with dev python scripts/screenshot.py"""

import sys
import tempfile
from pathlib import Path

import cv2

from roadseg_ros.media.video import VideoWriter
from roadseg_ros.synthetic import Flight, pick_boxes

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "test"))
from teaching import Server, Tab, chromium  # noqa: E402

SIZE = (1280, 720)
FIRST, SHOWN = 4, 24


def main(output: Path) -> None:
    flight = Flight(size=SIZE, fps=3)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        with VideoWriter(Path(folder, "flight.avi"), flight.fps) as video:
            for shot in flight:
                video.write(shot.color)
        viewport = {"width": 1440, "height": 820}
        with (
            Server("flight.avi", "-o", "site.npz", cwd=folder) as server,
            Tab(browser, server.url, SIZE, viewport=viewport) as tab,
        ):
            for index, count in ((FIRST, 3), (SHOWN, 2)):
                tab.page.locator("#scrub").fill(str(index))
                tab.wait_for("index", index)
                road = flight[index].road
                for mask, shift in ((road, False), (road == 0, True)):
                    for box in pick_boxes(mask, count):
                        tab.box(box, shift)
            tab.page.get_by_label("A new target's name").fill("vehicle")
            tab.page.keyboard.press("Enter")
            for box in pick_boxes(flight[SHOWN].obstacles, 2, share=0.02):
                tab.box(box)
            tab.page.keyboard.press("t")
            tab.page.wait_for_selector('#strip[data-done="true"]')
            tab.page.screenshot(path=output)
    cv2.imwrite(str(output), cv2.imread(str(output)), [cv2.IMWRITE_PNG_COMPRESSION, 9])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs/images/teach.png")
