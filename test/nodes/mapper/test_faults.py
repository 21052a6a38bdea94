import math
import signal
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped, TwistStamped, Vector3Stamped
from nav_msgs.msg import OccupancyGrid, Odometry
from roadseg_ros.msg import RoadState
from roadseg_ros.srv import SaveMap
from sensor_msgs.msg import Image, Range
from std_srvs.srv import Trigger

from roadseg_ros.ground import Pose
from roadseg_ros.nodes.harness import image_message, wait_until
from roadseg_ros.nodes.harness.survey import EPOCH, grid_iou, pose_message
from roadseg_ros.nodes.stamps import to_stamp
from roadseg_ros.synthetic import Flight


def assert_no_road(reply, cause):
    road = reply.road
    assert not road.valid and cause in road.reason and not reply.path.poses
    assert np.isnan([road.lateral_offset, road.heading_error, road.width, road.curvature]).all()


def saved_maps(ros_home):
    return sorted(ros_home.glob("roadseg/maps/*/*/map.yaml"))


def test_no_fault_stops_it_or_passes_for_a_road(survey_of, graph):
    survey = survey_of()
    flight, mask = survey.flight, survey.flight[0].road
    assert survey.show(flight[1]).road.valid

    untrusted = survey.ask(image_message(mask, EPOCH + 0.25), distrust="the stream is grey")
    assert_no_road(untrusted, "the stream is grey")
    assert not untrusted.road.image_valid and untrusted.road.confidence == 0
    short = image_message(mask, EPOCH + 0.25)
    short.height += 1
    assert_no_road(survey.ask(short), "bytes")
    assert_no_road(survey.ask(image_message(flight[0].color, EPOCH + 0.25)), "mono8 or 32FC1")
    assert_no_road(survey.ask(Image()), "empty")
    assert_no_road(survey.ask(image_message(mask, EPOCH + 0.25)), "repeats")
    assert_no_road(survey.ask(image_message(mask, 0.0)), "older than every pose")

    stale = survey.ask(image_message(mask, EPOCH + 60))
    assert_no_road(stale, "stale")
    assert stale.road.image_valid and 0.1 < stale.road.image_width < 0.3

    sky = Pose.from_euler((4, 0, 20), pitch=-1.3)
    assert_no_road(survey.show(flight[2], [(0, sky)]), "horizon")
    assert_no_road(survey.show(flight.shot(Pose.from_euler((0, -60, 20), yaw=-2), 0.6)), "no road")

    broken = pose_message(Odometry, flight[3].pose, EPOCH + 0.75)
    broken.pose.pose.position.x = math.nan
    survey.poses.publish(broken)
    assert survey.show(flight[3]).road.valid
    assert "a message on odom is ignored" in survey.process.output

    # The camera comes back at another size and reliability, and the segmenter sends floats.
    graph.node.destroy_publisher(survey.images)
    survey.images = graph.publisher(Image, "roadseg/probability", reliable=False)
    survey.flight, shots = Flight(size=(160, 120), fps=20), iter(range(20, 200))

    def is_heard_again():
        shot = survey.flight[next(shots)]
        vars(shot)["road"] = shot.road / np.float32(255)
        try:
            return survey.show(shot, timeout=0.5).road.valid
        except TimeoutError:
            return False

    wait_until(is_heard_again)


def test_a_gimbal_a_range_and_a_field_of_view_will_do(survey_of, graph):
    survey = survey_of()
    flight = survey.flight = Flight(size=(480, 270), distortion=())
    for name, value in {"gimbal": "world", "field_of_view": 72, "mount_pitch": 0}.items():
        assert graph.set_parameter("road_mapper", name, value).successful
    assert not graph.set_parameter("road_mapper", "mount_pitch", 400).successful
    assert not graph.set_parameter("road_mapper", "grid_size", 5000).successful
    gimbal, ranges = (
        graph.publisher(Vector3Stamped, "gimbal_angles"),
        graph.publisher(Range, "ground_range"),
    )
    other, frames = graph.publisher(PoseStamped, "pose"), iter(range(1000))

    def road_from_a_hill():
        shot = flight.shot(Pose.from_euler((0, 0, 20), yaw=0.3), next(frames) / 10)
        angles, distance = Vector3Stamped(), Range(range=20.0, max_range=50.0)
        angles.header.stamp = distance.header.stamp = to_stamp(EPOCH + shot.stamp)
        angles.vector.y, angles.vector.z = math.pi / 4, 0.3
        gimbal.publish(angles)
        ranges.publish(distance)
        other.publish(pose_message(PoseStamped, shot.pose, EPOCH + shot.stamp))
        reply = survey.show(shot, [(0, Pose.from_euler((0, 0, 120), 0, 0, 0.3))])
        is_on_the_hill = reply.road.valid and abs(reply.path.poses[0].pose.position.z - 100) < 0.01
        return reply if is_on_the_hill else None

    reply = wait_until(road_from_a_hill)
    assert np.abs(flight.roads.locate(*reply.points.T)[1]).max() < 0.5
    wait_until(lambda: road_from_a_hill() and "pose is ignored" in survey.process.output)


def test_a_looping_bag_leaves_a_clean_map_and_loses_none(survey_of, graph, ros_home):
    survey = survey_of()
    flight, elsewhere = survey.flight, Pose.from_euler((0, 15, 0))
    for index in range(8):
        survey.show(flight[index], [(0, elsewhere @ flight[index].pose)])
    for index in range(6):
        assert survey.show(flight[index]).road.valid
    last = replace(flight[6], stamp=1.51)
    survey.show(last, [(0, last.pose)])
    assert grid_iou(survey.grid(last.stamp), flight) > 0.9
    assert len(wait_until(lambda: saved_maps(ros_home))) == 1

    grids = graph.listen(OccupancyGrid, "road_mapper/grid", latched=True)
    assert graph.call(Trigger, "road_mapper/clear").success
    wait_until(lambda: grids and set(grids[-1].data) == {-1})
    assert len(saved_maps(ros_home)) == 2
    assert "empty" in graph.call(SaveMap, "road_mapper/save_map").message


def test_save_names_stay_in_the_folder_and_replace_nothing_unasked(survey_of, graph, tmp_path):
    survey_of(map_folder=str(tmp_path / "maps"), autosave=False)

    def save(name, **fields):
        return graph.call(SaveMap, "road_mapper/save_map", name=name, **fields)

    for name in ("../out", str(tmp_path / "out"), "a/b", "a\\b", "..", "~", " ", "a\nb", "x" * 300):
        reply = save(name)
        assert not reply.success and "plain folder name" in reply.message
    assert not any(tmp_path.iterdir())
    assert Path(save("Väg: #1").files[0]) == tmp_path / "maps/Väg: #1/map.png"
    assert "holds a map already" in save("Väg: #1").message
    assert save("Väg: #1", overwrite=True).success
    assert save("").files != save("").files


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_quietly_and_keeps_its_map(survey_of, ros_home, how):
    process = survey_of().process
    assert process.stop(how) == 0
    assert "ERROR" not in process.output
    assert len(saved_maps(ros_home)) == 1


def test_silence_is_announced_and_the_example_stands_still(graph):
    graph.start("mapper", parameters={"frame_timeout": 0.1})
    graph.start(Path(__file__).parents[3] / "examples/follow_road.py")
    roads, commands = (
        graph.listen(RoadState, "road_mapper/road"),
        graph.listen(TwistStamped, "cmd_vel"),
    )
    wait_until(lambda: len(roads) > 2 and len(commands) > 2)
    assert not any(road.valid or road.image_valid for road in roads)
    assert f"no publisher on {graph.namespace}/roadseg/probability" in roads[-1].reason
    assert all(command.twist == TwistStamped().twist for command in commands)


def test_a_bad_parameter_ends_it_with_one_line(graph):
    node = graph.start("mapper", parameters={"mount_pitch": 400})
    assert node.process.wait(30) == 1
    assert "error: mount_pitch must be from -180 to 180" in node.output
