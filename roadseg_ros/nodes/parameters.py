"""Declares a table of parameters on a node, and keeps their checked values."""

from __future__ import annotations

import array
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.parameter import Parameter as RosParameter

from ..errors import RoadsegError, SettingError
from .parameter_table import Parameter


class Parameters:
    """`parameters[name]` is the current value, and is safe to read from any thread.

    on_change: is given the new values before they apply, and refuses them with a `RoadsegError`.
    given: the names that the user has set, at the start or since.
    """

    def __init__(
        self,
        node: Node,
        table: Iterable[Parameter],
        on_change: Callable[[dict[str, Any]], None] = lambda values: None,
    ) -> None:
        self._node = node
        self._rows = {row.name: row for row in table}
        self._on_change = on_change
        self._showing = False
        self.given: set[str] = set()
        self._values = {name: self._declare(row) for name, row in self._rows.items()}
        node.add_on_set_parameters_callback(self._set)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def show(self, values: Mapping[str, Any]) -> None:
        """Make parameters report values that the node has chosen itself."""
        changed = {name: value for name, value in values.items() if value != self._values[name]}
        if not changed:
            return
        self._showing = True
        try:
            self._node.set_parameters_atomically(
                [RosParameter(n, value=v) for n, v in changed.items()]
            )
        finally:
            self._showing = False

    def _declare(self, row: Parameter) -> Any:
        try:
            # With no default, the declaration tells whether the user gave a value.
            given = self._node.declare_parameter(
                row.name, None, _descriptor(row, probing=True)
            ).value
            value = row.default if given is None else row.check(_plain(given))
            self._node.undeclare_parameter(row.name)
            typed = list(value) if isinstance(value, tuple) else value
            self._node.declare_parameter(row.name, typed, _descriptor(row), ignore_override=True)
        except ParameterException as error:
            raise SettingError(f"cannot use the parameter {row.name}: {error}") from error
        if given is not None:
            self.given.add(row.name)
        return value

    def _set(self, changes: list[RosParameter]) -> SetParametersResult:
        ours = [change for change in changes if change.name in self._rows]
        try:
            values = {c.name: self._rows[c.name].check(_plain(c.value)) for c in ours}
            if values and not self._showing:
                self._on_change(values)
                self.given.update(values)
        except RoadsegError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._values = self._values | values
        return SetParametersResult(successful=True)


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, array.array) else value


def _descriptor(row: Parameter, *, probing: bool = False) -> ParameterDescriptor:
    if probing:
        return ParameterDescriptor(dynamic_typing=True)
    descriptor = ParameterDescriptor(
        description=row.description,
        additional_constraints=row.allowed,
        read_only=not row.live,
        dynamic_typing=isinstance(row.default, float | tuple),
    )
    if row.limits and isinstance(row.default, float):
        low, high = map(float, row.limits)
        descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    elif row.limits and isinstance(row.default, int):
        low, high = map(int, row.limits)
        descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
    return descriptor
