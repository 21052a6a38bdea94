"""Keeps this process and its children off the network."""

from __future__ import annotations

import os
from pathlib import Path

from ament_index_python import get_package_share_directory

PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")

_UDP = "<type>UDPv4</type>"
_ON_LOOPBACK = (
    "<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>"
    "<maxInitialPeersRange>32</maxInitialPeersRange>"
)


def stay_on_loopback() -> None:
    """Use a domain of this process's own, and the default transport."""
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_LOCALHOST_ONLY"] = "1" if os.environ.get("ROS_DISTRO") == "humble" else ""
    os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", *PROFILE_VARIABLES):
        os.environ.pop(name, None)


def use_large_image_profile(folder: Path) -> None:
    """Use the shipped profile, limited to loopback. The copy is kept in `folder`.

    Fast DDS reads its profile once in a process, when the first node is made.
    """
    shipped = Path(get_package_share_directory("roadseg_ros"), "config/fastdds_large_images.xml")
    before, after = shipped.read_text().split(_UDP)
    limited = folder / shipped.name
    limited.write_text(before + _UDP + _ON_LOOPBACK + after)
    os.environ.update(dict.fromkeys(PROFILE_VARIABLES, str(limited)))
