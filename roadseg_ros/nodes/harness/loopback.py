"""Keeps this process and its children off the network."""

import os

from ..transport import PROFILE_VARIABLES, use_large_image_profile


def stay_on_loopback(*, large_images: bool = True) -> None:
    """Use a domain of this process's own, and the shipped profile or none."""
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_LOCALHOST_ONLY"] = "1" if os.environ.get("ROS_DISTRO") == "humble" else ""
    os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", *PROFILE_VARIABLES):
        os.environ.pop(name, None)
    if large_images:
        use_large_image_profile()
