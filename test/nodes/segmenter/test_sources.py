import subprocess
import sys
import time
from array import array

import numpy as np
from rosgraph_msgs.msg import Clock
from scenes import GRASS_BOX, ROAD_BOX, scene, stripe
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from roadseg_ros.evaluation import iou
from roadseg_ros.nodes.harness import Drone, Graph, compressed_message, image_message, wait_until
from roadseg_ros.nodes.stamps import to_stamp

CAMERA_WITHOUT_PROFILE = """
import numpy
from roadseg_ros.nodes.harness import Drone, Graph, stay_on_loopback
stay_on_loopback(large_images=False)
with Graph() as graph:
    drone = Drone(graph)
    drone.show(numpy.zeros((9, 9, 3), "uint8"))
    print(drone.show(numpy.zeros((1080, 1920, 3), "uint8"))["mask"].shape)
"""


def test_silence_is_explained_and_the_camera_may_restart_as_another_kind(graph, diagnosis):
    # image_pipeline 770; hri_body_detect 2
    drone = Drone(graph, remap={"image": "front/raw"})
    diagnosis(graph, f"no publisher on {graph.namespace}/front/raw")
    with Graph(graph.namespace) as driver:
        driver.publisher(String, "front/raw", wait=False)
        diagnosis(graph, "wrong type: std_msgs/msg/String")
    small = scene(size=(64, 36))
    for message, topic, reliable in (
        (image_message(scene(size=(1920, 1080))), "front/raw", False),
        (image_message(scene()), "front/raw", True),
        (compressed_message(small), "front/raw/compressed", False),
    ):
        with Graph(graph.namespace) as driver:
            camera = driver.publisher(type(message), topic, reliable=reliable)
            assert drone.reconnected().show(message, camera=camera)["mask"].size > 0
    depth = compressed_message(np.ones((9, 9), np.uint16), codec="png")
    depth.format, depth.data = "16UC1; compressedDepth", array("B", bytes(12)) + depth.data
    camera = graph.publisher(CompressedImage, "front/raw/compressed")
    assert "depth, not colour" in drone.reconnected().show(depth, camera=camera)["status"].reason


def test_a_large_reliable_frame_survives_the_default_transport():
    # rmw_fastrtps 739. A process reads one profile only, hence the child.
    command = [sys.executable, "-c", CAMERA_WITHOUT_PROFILE]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "(1080, 1920)" in done.stdout, done.stderr


def test_simulated_time_may_stand_still_or_race(graph, diagnosis):
    # rclpy 1378
    drone = Drone(graph, parameters={"use_sim_time": True}, remap={"/clock": "clock"})
    assert drone.show(scene(), 40)["status"].header.stamp.sec == 40
    clock = graph.publisher(Clock, "clock", reliable=False)

    def tick():
        for _ in range(50):
            clock.publish(Clock(clock=to_stamp(100)))
        drone.show(scene(), 40)

    report = diagnosis(graph, "frames are late", tick)
    assert {pair.key: pair.value for pair in report.values}["frame age (ms)"] == "60000.0"


def test_a_racing_clock_does_not_keep_an_idle_node_spinning(graph):
    node = graph.start("segmenter", parameters={"use_sim_time": True}, remap={"/clock": "clock"})
    clock = graph.publisher(Clock, "clock", reliable=False)
    wait_until(lambda: graph.node.count_subscribers("image"))
    before, started = node.cpu_seconds, time.monotonic()
    while (elapsed := time.monotonic() - started) < 1.5:
        clock.publish(Clock(clock=to_stamp(elapsed)))
        time.sleep(0.001)
    assert node.cpu_seconds - before < elapsed / 3


def test_thermal_and_depth_are_paired_registered_and_missed(graph, diagnosis):
    shift = [4, 0, 0, 0, 4, 40, 0, 0, 1]
    drone = Drone(graph, parameters={"thermal_homography": shift, "sensor_wait": 0.2})
    thermal, depth = graph.publisher(Image, "thermal"), graph.publisher(Image, "depth")
    heat = np.full((80, 160), 29_000, np.uint16)
    heat[10:20] = 31_000
    metres = np.full((90, 160), 12.5, np.float32)
    metres[0, :3] = np.nan, np.inf, -np.inf

    def sample_with_sensors():
        now = time.time()
        thermal.publish(image_message(heat, now + 0.01))
        depth.publish(image_message(metres, now + 0.02))
        drone.show(scene(), now)
        drone.teach(ROAD_BOX)
        frame = graph.fetch_model().samples[-1].frame
        return len(frame.images) == 3 and frame

    frame = wait_until(sample_with_sensors)
    assert frame.thermal[[60, 100, 140], 320].tolist() == [29_000, 31_000, 29_000]
    assert frame.depth[0, [0, 5, 10, 15]].tolist() == [0, 0, 0, 12.5]
    drone.teach(GRASS_BOX, positive=False)
    assert graph.set_parameter("roadseg", "sensor_wait", 0).successful

    def show_with_depth_out_of_step():
        depth.publish(image_message(metres, time.time() - 9))
        drone.show(scene())

    diagnosis(graph, "without depth: its stamps are not within", show_with_depth_out_of_step)
    diagnosis(graph, "thermal has a publisher, but nothing arrives", lambda: drone.show(scene()))
    assert iou(drone.show(scene())["mask"], stripe()) > 0.9
