"""The segmenter node. docs/node.md describes it.

Three threads share the work: `intake` takes messages, `stream` segments the newest, and the
main spinner answers services, so that neither a slow method nor a slow edit holds up the other.
"""

from ..runner import run_node
from .node import SegmenterNode


def main() -> int:
    return run_node(SegmenterNode)
