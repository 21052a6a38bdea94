"""Finds a segmenter's colour, thermal and depth topics."""

from __future__ import annotations

from collections.abc import Mapping

from ...errors import MediaError
from ..segmenter.table import SENSORS
from .peer import Peer, discovered

COMPRESSED_SUFFIXES = ("/compressed", "/compressedDepth")


def choose_topics(peer: Peer, chosen: Mapping[str, str]) -> dict[str, str]:
    """The graph lists a node's topics, but not which input each was remapped from."""
    inputs = 1 + len(SENSORS)
    discovered(lambda: len(peer.image_subscriptions()) >= inputs)
    topics = {role: f"/{topic.strip('/')}" for role, topic in chosen.items()}
    left = [t for t in peer.image_subscriptions() if _base(t) not in map(_base, topics.values())]
    for sensor in (sensor for sensor in SENSORS if sensor not in topics):
        named = [topic for topic in left if sensor in topic.lower()]
        unmapped = [topic for topic in named if _base(topic).endswith(f"/{sensor}")]
        if len(found := unmapped or named) == 1:
            topics[sensor] = found[0]
            left.remove(found[0])
    if "color" not in topics and len(left) == 1:
        topics["color"] = left.pop()
    if "color" not in topics and not left:
        raise MediaError(f"{peer.name} reads no images: activate it, or give --topic")
    if left:
        flags = "--topic, --thermal-topic and --depth-topic"
        raise MediaError(f"{peer.name} reads {', '.join(left)}: say which is which with {flags}")
    return topics


def _base(topic: str) -> str:
    return topic.rpartition("/")[0] if topic.endswith(COMPRESSED_SUFFIXES) else topic
