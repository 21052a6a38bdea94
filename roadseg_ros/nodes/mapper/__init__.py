"""The mapper node. docs/mapper.md describes it.

One thread answers frames. The main spinner publishes the grid and saves maps, so that neither
keeps a follower waiting.
"""

from ..runner import run_node
from ..transport import use_large_image_profile
from .node import MapperNode


def main() -> int:
    use_large_image_profile()
    return run_node(MapperNode)
