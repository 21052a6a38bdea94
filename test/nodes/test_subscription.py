import pytest
from std_msgs.msg import Int32, String

from roadseg_ros.nodes.harness import Graph, wait_until
from roadseg_ros.nodes.subscription import MatchingSubscription


@pytest.fixture
def sender(graph):
    with Graph(graph.namespace) as sender:
        yield sender


def send_until_heard(publisher, heard, number):
    def is_heard():
        publisher.publish(Int32(data=number))
        return Int32(data=number) in heard

    wait_until(is_heard)


def test_hears_a_late_publisher_whose_reliability_changes(graph, sender):
    heard = []
    MatchingSubscription(graph.node, Int32, "numbers", heard.append)
    for number, reliable in enumerate([False, True, False]):
        publisher = sender.publisher(Int32, "numbers", reliable=reliable)
        send_until_heard(publisher, heard, number)
        sender.node.destroy_publisher(publisher)
    assert {message.data for message in heard} == {0, 1, 2}


def test_hears_each_message_once_while_both_kinds_publish(graph, sender):
    heard = []
    MatchingSubscription(graph.node, Int32, "numbers", heard.append, depth=10)
    reliable = sender.publisher(Int32, "numbers")
    send_until_heard(sender.publisher(Int32, "numbers", reliable=False), heard, -1)
    wait_until(lambda: reliable.get_subscription_count() == 2)
    for number in range(20):
        reliable.publish(Int32(data=number))
        wait_until(lambda: Int32(data=number) in heard)  # noqa: B023
    assert [message.data for message in heard if message.data >= 0] == list(range(20))


def test_explains_silence(graph, sender):
    subscription = MatchingSubscription(graph.node, Int32, "numbers", print)
    assert subscription.explain_silence() == f"no publisher on {graph.namespace}/numbers"
    sender.publisher(String, "numbers", wait=False)
    wait_until(
        lambda: "std_msgs/msg/String, not std_msgs/msg/Int32" in subscription.explain_silence()
    )
    strict = MatchingSubscription(graph.node, Int32, "lossy", print, reliability="reliable")
    sender.publisher(Int32, "lossy", wait=False, reliable=False)
    wait_until(lambda: "is best effort" in strict.explain_silence())
