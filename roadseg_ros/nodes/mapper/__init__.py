"""The mapper node. docs/mapper.md describes it.

One thread answers frames. The main spinner publishes the grid and saves maps, so that neither
keeps a follower waiting.
"""

from ..runner import run_node
from .node import MapperNode


def main() -> int:
    return run_node(MapperNode)
