"""Gives Fast DDS room for large images."""

import os
from pathlib import Path

from ament_index_python import get_package_share_directory, get_search_paths

# Fast DDS 3 has renamed both the variable and the file that it looks for in the working folder.
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_PROFILE_FILES = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")


def use_large_image_profile() -> None:
    """Unless the user has chosen otherwise. Call it before the process makes its first node."""
    is_chosen = any(
        name in os.environ for name in (*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS")
    )
    if not is_chosen and not any(Path(name).exists() for name in _PROFILE_FILES):
        share = Path(get_package_share_directory("roadseg_ros"))
        profile = str(share / "config" / "fastdds_large_images.xml")
        # Given both variables, Fast DDS 3 reads the file twice and reports errors.
        is_version_3 = any(
            Path(prefix, "share", "fastdds").exists() for prefix in get_search_paths()
        )
        os.environ[PROFILE_VARIABLES[is_version_3]] = profile
