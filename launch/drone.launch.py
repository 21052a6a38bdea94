"""The segmenter on a drone, and the mapper beside it if asked for."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchDescription

# An empty argument is not passed on, so the parameter file or the node's own default holds.
ARGUMENTS = {
    "namespace": ("", "The drone's namespace."),
    "topic": ("", "The camera's image topic, without /compressed."),
    "transport": ("", "auto, raw or compressed."),
    "thermal": ("", "The thermal image topic."),
    "depth": ("", "The depth image topic."),
    "model": ("", "A model's path, the name of a shipped or saved model, or empty."),
    "method": ("", "adaptive, hs or neural; by default the model's own."),
    "resume": ("", "false: start without the edits of earlier runs."),
    "use_sim_time": ("", "true: take the time from /clock."),
    "params_file": ("", "A parameter file for both nodes."),
    "respawn": ("true", "Start a node again if it ends."),
    "mapper": ("false", "Also start the mapper."),
    "camera_info": ("", "For the mapper; by default the camera_info beside the image topic."),
    "odom": ("", "For the mapper: an Odometry topic."),
    "pose": ("", "For the mapper: a PoseStamped topic."),
}
FLAGS = ("resume", "use_sim_time")


def nodes(context):
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    given["image"] = given["topic"]
    if given["topic"] and not given["camera_info"]:
        camera, slash, _ = given["topic"].removesuffix("/compressed").rpartition("/")
        given["camera_info"] = f"{camera}{slash}camera_info"

    def is_set(name):
        return IfCondition(LaunchConfiguration(name)).evaluate(context)

    def node(executable, name, parameters, topics):
        values = {
            key: is_set(key) if key in FLAGS else ParameterValue(given[key], value_type=str)
            for key in parameters
            if given[key]
        }
        return Node(
            package="roadseg_ros",
            executable=executable,
            name=name,
            namespace=given["namespace"] or None,
            parameters=[source for source in (given["params_file"], values) if source],
            remappings=[(topic, given[topic]) for topic in topics if given[topic]],
            respawn=is_set("respawn"),
            respawn_delay=1.0,
            output="screen",
        )

    # launch_ros would only warn, and the drone would fly on the defaults.
    if given["params_file"] and not Path(given["params_file"]).is_file():
        raise FileNotFoundError(f"there is no params_file {given['params_file']}")
    parameters = ("model", "method", "transport", *FLAGS)
    started = [node("segmenter", "roadseg", parameters, ("image", "thermal", "depth"))]
    if is_set("mapper"):
        started += [
            node("mapper", "road_mapper", ["use_sim_time"], ("camera_info", "odom", "pose"))
        ]
    return started


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
