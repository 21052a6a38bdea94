"""Gives Fast DDS room for large images, and takes it back after a crash."""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from ament_index_python import get_package_share_directory, get_search_paths

# Fast DDS 3 has renamed both the variable and the file that it looks for in the working folder.
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_PROFILE_FILES = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")
# The owner of a segment of shared memory holds a lock on this file for as long as it lives.
_SEGMENT_LOCKS = f"fast*s_{'[0-9a-f]' * 16}_el"
_SECONDS_TO_LOCK = 10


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


def free_abandoned_memory() -> None:
    """Fast DDS never frees a killed process's segment, so a respawning node would fill the RAM."""
    for lock in Path("/dev/shm").glob(_SEGMENT_LOCKS):
        with suppress(OSError), lock.open("rb") as file:
            if time.time() - lock.stat().st_mtime > _SECONDS_TO_LOCK:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                lock.with_name(lock.name.removesuffix("_el")).unlink(missing_ok=True)
                lock.unlink()
