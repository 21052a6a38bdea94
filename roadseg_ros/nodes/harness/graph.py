"""The rest of a drone's graph: publishes, listens, calls services and starts nodes."""

from __future__ import annotations

import secrets
import threading
from functools import partial
from pathlib import Path
from typing import Any

import rclpy
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ...model import ModelState
from ...srv import GetModel
from ..model_transfer import ModelMirror
from ..spinner import Spinner
from .process import NodeProcess
from .waiting import PATIENCE, wait_until


class Graph:
    """A spinning node in a namespace of its own, to which relative names refer.

    As a context manager, it ends every process that it has started.
    """

    def __init__(self, namespace: str = "") -> None:
        self.namespace = namespace or f"/drone_{secrets.token_hex(4)}"
        self._context = rclpy.Context()
        self._context.init([])
        self.node = rclpy.create_node(
            f"harness_{secrets.token_hex(4)}",
            namespace=self.namespace,
            context=self._context,
            start_parameter_services=False,
        )
        self.processes: list[NodeProcess] = []
        self._clients: dict[str, Any] = {}
        self._spinner = Spinner(self.node)
        self._spinner.add_node(self.node)
        self._spinner.start()

    def __enter__(self) -> Graph:
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self.processes:
            process.stop()
        self._spinner.stop()
        self.node.destroy_node()
        self._context.shutdown()

    def start(self, executable: str | Path, **options: Any) -> NodeProcess:
        """Start a node, by default in this namespace. The options are those of `NodeProcess`."""
        self.processes.append(NodeProcess(executable, **{"namespace": self.namespace, **options}))
        return self.processes[-1]

    def publisher(self, message_type: Any, topic: str, *, wait: bool = True, **qos: Any) -> Any:
        """With `wait`, it returns once someone has subscribed. `qos` is as for `make_qos`."""
        publisher = self.node.create_publisher(message_type, topic, make_qos(**qos))
        if wait:
            wait_until(publisher.get_subscription_count, f"a subscriber of {topic}")
        return publisher

    def listen(self, message_type: Any, topic: str, *, raw: bool = False, **qos: Any) -> list[Any]:
        """A list that grows with each message."""
        messages: list[Any] = []
        self.node.create_subscription(
            message_type, topic, lambda message: messages.append(message), make_qos(**qos), raw=raw
        )
        return messages

    def call(
        self, service_type: Any, name: str, /, timeout: float = PATIENCE, **fields: Any
    ) -> Any:
        return self.send(service_type, name, service_type.Request(**fields), timeout)

    def send(self, service_type: Any, name: str, request: Any, timeout: float = PATIENCE) -> Any:
        if name not in self._clients:
            self._clients[name] = self.node.create_client(service_type, name)
        client = self._clients[name]
        wait_until(client.service_is_ready, f"the service {name}", timeout)
        answered = threading.Event()
        future = client.call_async(request)
        future.add_done_callback(lambda _: answered.set())
        if not future.done() and not answered.wait(timeout):
            raise TimeoutError(f"{name} did not answer within {timeout:g} s")
        return future.result()

    def fetch_model(self, node: str = "roadseg") -> ModelState:
        return ModelMirror(partial(self.send, GetModel, f"{node}/get_model")).fetch()

    def set_parameter(self, node: str, name: str, value: Any) -> Any:
        """The node's SetParametersResult."""
        change = Parameter(name, value=value).to_parameter_msg()
        return self.call(SetParameters, f"{node}/set_parameters", parameters=[change]).results[0]

    def get_parameter(self, node: str, name: str) -> Any:
        reply = self.call(GetParameters, f"{node}/get_parameters", names=[name])
        return parameter_value_to_python(reply.values[0])


def make_qos(*, reliable: bool = True, latched: bool = False, depth: int = 10) -> QoSProfile:
    return QoSProfile(
        depth=depth,
        reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
    )
