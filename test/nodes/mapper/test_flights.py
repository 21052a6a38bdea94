"""Generated flights through a junction, over real topics, against the truth."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from roadseg_ros.srv import SaveMap
from sensor_msgs.msg import NavSatFix
from visualization_msgs.msg import Marker, MarkerArray

from roadseg_ros import Model
from roadseg_ros.nodes.harness import wait_until
from roadseg_ros.nodes.harness.survey import EPOCH, grid_iou
from roadseg_ros.nodes.stamps import to_stamp
from roadseg_ros.synthetic import Flight, pick_boxes

FOLLOWER = Path(__file__).parents[3] / "examples/follow_road.py"
METRES_A_DEGREE = np.array([111_319.5, 110_574.3])  # at the equator


def fix_at(shot):
    longitude, latitude = shot.pose.position[:2] / METRES_A_DEGREE + (30, 0)
    fix = NavSatFix(latitude=latitude, longitude=longitude)
    fix.header.stamp, fix.status.status = to_stamp(EPOCH + shot.stamp), 0
    return fix


@pytest.mark.parametrize(("tilt", "pose_type"), [(90.0, PoseStamped), (45.0, Odometry)])
def test_every_output_matches_the_truth(survey_of, graph, tilt, pose_type):
    survey = survey_of(tilt, pose_type=pose_type)
    roads, errors, fixes = survey.flight.roads, [], graph.publisher(NavSatFix, "fix")
    for shot in list(survey.flight)[1:]:
        fixes.publish(fix_at(shot))
        reply = survey.show(shot)
        road, (along, left) = reply.road, roads.locate(*shot.pose.position[:2])
        assert road.valid and not road.image_valid and road.confidence > 0.5
        assert road.width == pytest.approx(roads.width, rel=0.05)
        assert road.lateral_offset == pytest.approx(-left, abs=0.4)
        assert road.heading_error == pytest.approx(roads.heading(along) - shot.pose.yaw, abs=0.1)
        assert road.curvature == pytest.approx(roads.curvature(along), abs=0.01)
        ahead, aside = roads.locate(*reply.points.T)
        assert ahead[0] > along - 0.5 and ahead[-1] > along + 4
        errors += aside.tolist()
    assert np.sqrt(np.mean(np.square(errors))) < 0.25
    last = reply.path.poses[-1]
    assert last.header == reply.path.header and last.header.frame_id == "odom"
    heading = 2 * math.atan2(last.pose.orientation.z, last.pose.orientation.w)
    assert heading == pytest.approx(roads.heading(ahead[-1]), abs=0.1)

    grid = survey.grid(shot.stamp)
    assert set(grid.data) == {-1, 0, 100}
    assert grid.data.count(0) * 0.2**2 > 90 * roads.width
    assert grid_iou(grid, survey.flight) > 0.92

    outlines = graph.listen(MarkerArray, "road_mapper/outline", latched=True)
    wipe, edge, *_ = wait_until(lambda: outlines)[-1].markers
    assert (wipe.action, edge.type) == (Marker.DELETEALL, Marker.LINE_STRIP)
    corners = np.array([(point.x, point.y) for point in edge.points])
    assert np.median(np.abs(roads.outside(*corners.T))) < 0.25

    saved = graph.call(SaveMap, "road_mapper/save_map", name="site")
    features = json.loads(Path(saved.files[-1]).read_text())["features"]
    degrees = np.vstack([feature["geometry"]["coordinates"] for feature in features])
    assert len(degrees) > 90
    assert np.abs(roads.locate(*((degrees - (30, 0)) * METRES_A_DEGREE).T)[1]).max() < 0.5


def test_the_example_follows_the_road_that_the_segmenter_finds(survey_of, graph, tmp_path):
    model, first = Model(), Flight(size=(480, 270))[0]
    for positive, area in ((True, first.road), (False, first.road == 0)):
        for box in pick_boxes(area):
            model.add_sample(first.color, box=box, positive=positive)
    model.save(tmp_path / "site.npz")
    graph.start("segmenter", parameters={"model": str(tmp_path / "site.npz")})
    graph.start(FOLLOWER)
    survey = survey_of(colour=True)
    survey.flight.fps = 8
    track = np.array([shot.pose.position[:2] for shot, _ in survey.follow(seconds=11)])
    along, left = survey.flight.roads.locate(*track.T)
    assert along[-1] > 50
    assert np.abs(left).max() < 1.5
