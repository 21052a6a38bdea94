"""One of the package's nodes, run as `ros2 run` would run it."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ament_index_python import get_package_prefix

from .waiting import PATIENCE


class NodeProcess:
    """executable: the name of one of the package's, or the path of a Python program.

    wrapper: a command that runs the node, such as prlimit.
    """

    def __init__(
        self,
        executable: str | Path,
        *,
        namespace: str = "/",
        parameters: Mapping[str, Any] | None = None,
        parameter_file: Path | None = None,
        remap: Mapping[str, str] | None = None,
        environment: Mapping[str, str] | None = None,
        wrapper: Sequence[str] = (),
    ) -> None:
        program = Path(get_package_prefix("roadseg_ros"), "lib", "roadseg_ros", executable)
        command = [*wrapper, sys.executable, str(program), "--ros-args"]
        for name, target in {"__ns": namespace, **(remap or {})}.items():
            command += ["-r", f"{name}:={target}"]
        if parameter_file:
            command += ["--params-file", str(parameter_file)]
        for name, value in (parameters or {}).items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            env={**os.environ, **(environment or {})},
        )

    @property
    def output(self) -> str:
        """All that the node has printed."""
        descriptor = self._output.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    @property
    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field: str = "VmRSS") -> float:
        """Resident memory; "VmHWM" gives its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6

    def stop(self, how: signal.Signals = signal.SIGINT) -> int:
        """End the node if it still runs, and give its exit code."""
        self.process.send_signal(how)
        self.process.send_signal(signal.SIGCONT)
        try:
            return self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()
