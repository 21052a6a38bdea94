"""Plays a bag into the segmenter, and ends with it. It takes drone.launch.py's arguments too."""

from pathlib import Path

from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
)
from launch.conditions import IfCondition
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration

from launch import LaunchDescription

ARGUMENTS = {
    "bag": (None, "The bag to play."),
    "rate": ("1.0", "The speed of playback."),
    "loop": ("false", "Play the bag over and over."),
    "delay": ("4.0", "Seconds for the nodes to start before the bag does."),
    "record": ("", "A new folder in which to record the outputs."),
}
# A replay must not change the model that the drone flies with.
FOR_REPLAY = {"use_sim_time": "true", "resume": "false", "respawn": "false"}
OUTPUTS = (
    "^.*/(roadseg/(mask|probability|labels|status|model|overlay/compressed)|road_mapper/[a-z]+)$"
)


def bag_commands(context):
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    bag = str(Path(given["bag"]).expanduser().absolute())
    play = ["ros2", "bag", "play", bag, "--clock", "--disable-keyboard-controls"]
    play += ["--rate", given["rate"], "--delay", given["delay"]]
    if IfCondition(LaunchConfiguration("loop")).evaluate(context):
        play.append("--loop")
    commands = [play]
    if given["record"]:
        folder = str(Path(given["record"]).expanduser().absolute())
        # Humble has no --topics, and Jazzy deprecates topics without it. Both have --regex.
        record = ["ros2", "bag", "record", "--use-sim-time", "--regex", OUTPUTS]
        commands.insert(0, [*record, "--output", folder])
    return [ExecuteProcess(cmd=cmd, output="screen", on_exit=Shutdown()) for cmd in commands]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    drone = PythonLaunchDescriptionSource(str(Path(__file__).with_name("drone.launch.py")))
    return LaunchDescription(
        [
            *arguments,
            IncludeLaunchDescription(drone, launch_arguments=FOR_REPLAY.items()),
            OpaqueFunction(function=bag_commands),
        ]
    )
