"""`roadseg teach --live`, from the pointer to a real segmenter."""

import json
import threading
from contextlib import contextmanager

import numpy as np
import pytest
from footage import GRASS_BOX, HEIGHT, PERSON_BOX, ROAD_BOX, WIDTH, iou, road_mask, scene
from roadseg_ros.srv import GetModel
from sensor_msgs.msg import CompressedImage, Image
from teaching import Server, Tab, chromium

from roadseg_ros import Model
from roadseg_ros.nodes.harness import compressed_message, image_message, wait_until
from roadseg_ros.nodes.harness.drone import Drone
from roadseg_ros.nodes.model_transfer import ModelMirror

expect = pytest.importorskip("playwright.sync_api").expect

# So far apart in stamp that the node remembers only its newest frame.
SECONDS_A_FRAME = 60


@contextmanager
def filming(publish):
    """Calls `publish` with a rising number, and gives the list of those numbers."""
    sent, done = [], threading.Event()

    def film():
        while not done.wait(0.05) and len(sent) < 10_000:
            publish(len(sent) + 1)
            sent.append(len(sent) + 1)

    thread = threading.Thread(target=film)
    thread.start()
    try:
        yield sent
    finally:
        done.set()
        thread.join()


def samples_of(drone):
    mirror = ModelMirror(lambda request: drone.graph.send(GetModel, "roadseg/get_model", request))
    return mirror.fetch().samples


def test_drawing_freezes_the_view_and_teaches_the_node_that_frame(graph, ros_home):
    drone = Drone(graph, parameters={"model": "empty"}, remap={"image": "front/image_raw"})
    camera = graph.publisher(Image, "front/image_raw", reliable=False)
    with (
        chromium() as browser,
        Server("--live", f"{graph.namespace}/roadseg") as server,
    ):
        with (
            filming(lambda n: camera.publish(image_message(scene(n), n * SECONDS_A_FRAME))) as sent,
            Tab(browser, server.url, (WIDTH, HEIGHT)) as tab,
        ):
            page = tab.page
            expect(page.locator("#node-status")).to_contain_text("the model is empty")
            page.keyboard.press("4")
            tab.wait_for("view", "camera")
            tab.press_along((5, 20), (20, 50), button="right")
            expect(page.locator("#clock")).to_have_text("Frozen")
            seen, frozen, later = tab.picture(), tab.shown("index"), len(sent) + 10
            wait_until(lambda: len(sent) > later, "more frames")
            with tab.editing():
                page.mouse.move(*tab.on_screen(35, 80))
                page.mouse.up(button="right")
            (grass,) = samples_of(drone)
            number = round(grass.frame.stamp / SECONDS_A_FRAME)
            assert (tab.shown("index"), grass.positive, grass.region.box) == (
                frozen,
                False,
                GRASS_BOX,
            )
            assert np.array_equal(grass.frame.color, scene(number))
            errors = [np.abs(seen.astype(int) - scene(n)).mean() for n in range(1, sent[-1])]
            assert np.argmin(errors) + 1 == number

            tab.box((road_mask(number)[0].argmax() + 5, 20, 25, 60))
            with tab.editing():
                assert drone.teach(PERSON_BOX, positive=False).success
            expect(page.locator("#samples li")).to_have_count(3)
            with tab.editing():
                page.locator("#samples li").last.get_by_label("Remove this sample").click()
            with tab.editing():
                page.keyboard.press("z")
            page.keyboard.press("s")
            expect(page.locator("#toast")).to_contain_text("on the node's computer")
            page.keyboard.press("Space")
            page.wait_for_selector(f'#picture:not([data-index="{frozen}"])')
            expect(page.locator("#node-status")).to_contain_text("its mask is trusted")
        wait_until(lambda: server.state()["feed"]["silence"], "the page to notice the silence")
        assert server.stop() == 0
    assert iou(drone.show(scene(7), camera=camera)["mask"], road_mask(7)) > 0.85
    assert [len(Model.load(path).samples) for path in ros_home.rglob("*.npz")] == [3]


def test_a_compressed_camera_with_a_remapped_thermal_one(graph):
    shifted = {
        "model": "empty",
        "thermal_homography": [1.0, 0.0, 20.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
    }
    drone = Drone(graph, parameters=shifted, remap={"thermal": "boson"})
    camera = graph.publisher(CompressedImage, "image/compressed")
    boson = graph.publisher(Image, "boson")
    heat = np.tile(np.arange(WIDTH, dtype=np.uint16) * 100, (HEIGHT, 1))

    def publish(number):
        boson.publish(image_message(heat, number * SECONDS_A_FRAME))
        camera.publish(compressed_message(scene(), number * SECONDS_A_FRAME, "png"))

    def next_index(after):
        status, _, headers = server.request("api/view", {**view, "index": after, "next": True})
        return json.loads(headers["X-Facts"])["index"] if status == 200 else 0

    live, view = ("--live", f"{graph.namespace}/roadseg"), {"view": "mask", "target": "road"}
    assert "--thermal-topic" in Server(*live).output
    sample = {"positive": True, "target": "road", "box": ROAD_BOX}
    with (
        filming(publish) as sent,
        Server(*live, f"--thermal-topic={graph.namespace}/boson") as server,
    ):

        def taught_thermal():
            index, later = wait_until(lambda: next_index(0), "a frame"), len(sent) + 3
            wait_until(lambda: len(sent) > later, "more frames")
            assert server.request("api/add", sample | {"index": index})[0] == 200
            return "thermal" in samples_of(drone)[-1].frame.images

        # Until the thermal topic is discovered, frames come without it.
        wait_until(taught_thermal, "a sample with its thermal image")
        assert b"no longer held" in server.request("api/add", sample | {"index": 10**6})[1]
    assert np.array_equal(samples_of(drone)[-1].frame.thermal[:, 20:], heat[:, :-20])
