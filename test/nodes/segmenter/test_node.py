"""Starting, stopping, load and a failing machine."""

import shutil
import signal
import subprocess
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rclpy.qos import ReliabilityPolicy
from roadseg_ros.msg import ModelInfo
from roadseg_ros.srv import SaveModel
from scenes import GRASS_BOX, ROAD_BOX, scene, stripe
from sensor_msgs.msg import Image

from roadseg_ros.evaluation import iou
from roadseg_ros.nodes.harness import Drone, Graph, image_message, wait_until

WATCHED = Path(__file__).resolve().with_name("watched_segmenter.py")
SMALL = scene(size=(64, 36))


def sample_ids(graph):
    return [sample.id for sample in graph.fetch_model().samples]


def change(drone, name):
    transition = Transition(id=getattr(Transition, f"TRANSITION_{name.upper()}"))
    return drone.call(ChangeState, "change_state", transition=transition).success


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_stops_quietly_in_mid_stream(graph, how):
    # rclpy 1166
    drone = Drone(graph)
    camera = graph.publisher(Image, "image")
    drone.show(scene(), camera=camera)
    drone.process.process.send_signal(how)
    message = image_message(scene())
    wait_until(lambda: camera.publish(message) or drone.process.process.poll() is not None)
    assert drone.process.stop() == 0
    assert "ERROR" not in drone.process.output


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"model": "no/such.npz"}, "no model file 'no/such.npz'"),
        ({"threshold": 3}, "threshold must be from"),
        ({"model": "empty", "method": "neural"}, "--with neural"),
    ],
)
def test_a_bad_start_ends_with_the_cause(graph, parameters, cause):
    node = graph.start(WATCHED, parameters=parameters)
    assert node.process.wait(60) == 1
    assert cause in node.output


def test_fifty_lifecycle_cycles_keep_the_edits_and_leak_nothing(graph):
    drone = Drone(graph, parameters={"autostart": False, "model": "nowhere"})
    assert "not configured" in drone.teach(ROAD_BOX).message
    assert not change(drone, "activate")
    assert not change(drone, "configure")
    assert graph.set_parameter("roadseg", "model", "empty").successful
    handles = []
    for cycle in range(50):
        assert change(drone, "configure")
        assert change(drone, "activate")
        if cycle in (0, 49):
            drone.reconnected().show(SMALL)
            assert drone.teach((9, 9, 9, 9)).saved
            pid = drone.process.process.pid
            handles.append(
                sum(len(list(Path(f"/proc/{pid}", k).iterdir())) for k in ("fd", "task"))
            )
        assert change(drone, "deactivate")
        assert change(drone, "cleanup")
    assert handles[1] <= handles[0] + 10
    wait_until(lambda: not graph.node.count_subscribers("image"))
    assert change(drone, "configure")
    assert sample_ids(graph) == [1, 2]
    assert change(drone, "inactive_shutdown")
    assert drone.call(GetState, "get_state").current_state.label == "finalized"


def test_a_stalled_method_blocks_no_service_and_builds_no_lag(graph, ros_home, diagnosis):
    # rclpy 1398, 1432 and 1452; opendr 275; rosidl_python 156 and rclpy 763
    overrides = {
        f"qos_overrides.{graph.namespace}/roadseg/labels.publisher.reliability": "best_effort"
    }
    drone = Drone(graph, ["probability"], executable=WATCHED, parameters=overrides)
    camera = graph.publisher(Image, "image", depth=1)
    drone.show(scene(), 1, camera)
    (ros_home / "stall").touch()
    camera.publish(image_message(scene(), 2))
    wait_until(lambda: "stalled" in drone.process.output)
    for stamp in range(3, 13):
        camera.publish(image_message(SMALL, stamp))
        assert drone.teach(ROAD_BOX).stamp.sec == 2
    assert "--with neural" in graph.set_parameter("roadseg", "method", "neural").reason
    diagnosis(graph, "still being segmented")
    statuses = drone.heard["status"]
    statuses.clear()
    (ros_home / "stall").unlink()
    wait_until(lambda: statuses and statuses[-1].header.stamp.sec == 12)
    assert [status.header.stamp.sec for status in statuses] == [2, 12]
    computed = {line for line in drone.process.output.splitlines() if "computing" in line}
    assert computed == {"computing probability"}
    (labels,) = graph.node.get_publishers_info_by_topic("roadseg/labels")
    assert labels.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT


def test_a_killed_node_resumes_every_sample_that_it_called_saved(graph):
    drone, saved = Drone(graph, parameters={"model": "empty"}), []
    drone.show(SMALL)
    with suppress(TimeoutError):
        for seed in range(1000):
            if seed == 3:
                threading.Timer(0.05, drone.process.process.kill).start()
            image, patience = image_message(scene(seed=seed)), 2 if seed >= 3 else 30
            reply = drone.teach(ROAD_BOX, image=image, timeout=patience)
            saved += [reply.id] * reply.saved
    assert drone.process.process.wait(30) == -signal.SIGKILL
    drone.restart()
    assert iou(drone.show(scene())["mask"], stripe()) > 0.9
    assert "resumed the edits" in drone.process.output
    assert set(sample_ids(graph)) >= set(saved) >= {1, 2, 3}


def test_four_drones_share_a_graph_and_a_home_but_not_their_models(ros_home):
    with ExitStack() as stack:
        drones = [Drone(stack.enter_context(Graph())) for _ in range(4)]
        paths = set()
        for count, drone in enumerate(drones, start=1):
            drone.show(SMALL)
            assert all(drone.teach((9, 9, 9, 9)).saved for _ in range(count))
            paths.add(Path(drone.call(SaveModel, "save_model", name="site").path))
        assert [len(sample_ids(drone.graph)) for drone in drones] == [1, 2, 3, 4]
        assert len(paths) == len(list(ros_home.rglob("manifest.json"))) == 4
        assert all(path.is_relative_to(ros_home) for path in paths)


def on_own_disk(folder, options):
    """Runs a command with a new file system on `folder`, in a mount namespace of its own."""
    script = 'mount -t tmpfs -o "$1" tmpfs "$2" && shift 2 && exec "$@"'
    wrapper = ["unshare", "-rm", "sh", "-c", script, "sh", options, str(folder)]
    if not shutil.which("unshare") or subprocess.run([*wrapper, "true"]).returncode:
        pytest.skip("this machine allows no mount namespace")
    return wrapper


def test_a_read_only_disk_is_reported_and_segmentation_goes_on(graph, ros_home):
    drone = Drone(graph, parameters={"model": "empty"}, wrapper=on_own_disk(ros_home, "ro"))
    drone.show(scene())
    reply = drone.teach(ROAD_BOX)
    assert (reply.success, reply.saved) == (True, False)
    assert "Read-only file system" in reply.message
    assert "Read-only file system" in drone.call(SaveModel, "save_model").message
    assert iou(drone.show(scene())["mask"], stripe()) > 0.9


def test_a_full_disk_is_reported_and_the_edits_are_saved_once_it_has_room(
    graph, ros_home, diagnosis
):
    drone = Drone(graph, parameters={"model": "empty"}, wrapper=on_own_disk(ros_home, "size=3m"))
    infos = graph.listen(ModelInfo, "roadseg/model", latched=True)
    drone.show(scene())
    filler = Path(f"/proc/{drone.process.process.pid}/root{ros_home}/filler")
    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(4 * 2**20))
    assert not drone.teach(ROAD_BOX).saved
    assert "No space left" in drone.teach(GRASS_BOX, positive=False).message
    assert iou(drone.show(scene())["mask"], stripe()) > 0.9
    diagnosis(graph, "a restart would lose edits")
    filler.unlink()
    wait_until(lambda: infos[-1].saved and len(infos[-1].samples) == 2)
