"""A subscription that hears best-effort publishers, yet loses nothing from reliable ones."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

Source = tuple[Any, str]  # message type, topic

_POLL_SECONDS = 0.2


class MatchingSubscription:
    """Subscribes with each reliability that the topic's publishers offer, now or later.

    A reliable subscription hears nothing from a best-effort publisher, and a best-effort one can
    lose every large message. Humble has no best-available QoS, and elsewhere it is chosen only
    once, so the graph is polled.

    alternatives: other sources, each used while no earlier one has a publisher.
    reliability: "auto", or "reliable" or "best_effort" to insist.
    """

    def __init__(
        self,
        node: Node,
        message_type: Any,
        topic: str,
        callback: Callable[[Any], None],
        *,
        depth: int = 1,
        raw: bool = False,
        reliability: str = "auto",
        alternatives: Sequence[Source] = (),
        group: CallbackGroup | None = None,
    ) -> None:
        self._node, self._callback, self._group = node, callback, group
        self._depth, self._raw = depth, raw
        self._forced = None if reliability == "auto" else ReliabilityPolicy[reliability.upper()]
        self._sources = [(message_type, topic), *alternatives]
        self._subscriptions: dict[tuple[Source, ReliabilityPolicy], Any] = {}
        self._recent: deque[tuple[ReliabilityPolicy, Any]] = deque(maxlen=depth + 1)
        self.source, self.has_publisher = self._sources[0], False
        self._match()
        # Simulated time may stand still, as it does before a bag starts.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = node.create_timer(_POLL_SECONDS, self._match, group, steady)

    def destroy(self) -> None:
        self._node.destroy_timer(self._timer)
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.popitem()[1])

    def explain_silence(self) -> str:
        """The likely reason why nothing arrives."""
        topic = self._name(self.source)
        offered = self._offered(self.source)
        if self._forced == ReliabilityPolicy.RELIABLE and offered and self._forced not in offered:
            return f"{topic} is best effort, but the node is set to subscribe reliably"
        if offered:
            is_lossy = ReliabilityPolicy.BEST_EFFORT in {*offered, self._forced}
            hint = " (best effort can lose every large message: see docs/troubleshooting.md)"
            return f"{topic} has a publisher, but nothing arrives from it{hint * is_lossy}"
        for source in self._sources:
            for publisher in self._node.get_publishers_info_by_topic(source[1]):
                return (
                    f"{self._name(source)} has the wrong type:"
                    f" {publisher.topic_type}, not {_type_name(source[0])}"
                )
        return f"no publisher on {' or '.join(map(self._name, self._sources))}"

    def _name(self, source: Source) -> str:
        return self._node.resolve_topic_name(source[1])

    def _offered(self, source: Source) -> set[ReliabilityPolicy]:
        return {
            ReliabilityPolicy.RELIABLE
            if publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE
            else ReliabilityPolicy.BEST_EFFORT
            for publisher in self._node.get_publishers_info_by_topic(source[1])
            if publisher.topic_type == _type_name(source[0])
        }

    def _match(self) -> None:
        offers = ((source, self._offered(source)) for source in self._sources)
        # With no publisher, wait reliably: a large first message then survives.
        waiting = self._sources[0], {ReliabilityPolicy.RELIABLE}
        found = next((offer for offer in offers if offer[1]), None)
        self.source, offered = found or waiting
        self.has_publisher = found is not None
        wanted = {(self.source, policy) for policy in ([self._forced] if self._forced else offered)}
        for key in self._subscriptions.keys() - wanted:
            self._node.destroy_subscription(self._subscriptions.pop(key))
            self._recent.clear()
        for source, policy in wanted - self._subscriptions.keys():
            self._subscriptions[source, policy] = self._node.create_subscription(
                *source,
                partial(self._receive, policy),
                QoSProfile(depth=self._depth, reliability=policy),
                callback_group=self._group,
                event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
                raw=self._raw,
            )

    def _receive(self, policy: ReliabilityPolicy, message: Any) -> None:
        # While both kinds publish, a reliable publisher's message arrives on both subscriptions.
        if len(self._subscriptions) > 1:
            if any(other != policy and earlier == message for other, earlier in self._recent):
                return
            self._recent.append((policy, message))
        self._callback(message)


def _type_name(message_type: Any) -> str:
    return f"{message_type.__module__.partition('.')[0]}/msg/{message_type.__name__}"
