"""Writes the segmenter's table of parameters into docs/reference.md and config/segmenter.yaml.

scripts/env python scripts/write_reference.py
"""

import json
import re
from pathlib import Path

from roadseg_ros.nodes.segmenter.table import AT_CONFIGURE, OF_MODEL, OF_NODE, PARAMETERS
from roadseg_ros.settings import METHODS, SETTINGS

ROOT = Path(__file__).resolve().parents[1]
REFERENCE, CONFIG = ROOT / "docs/reference.md", ROOT / "config/segmenter.yaml"

CONFIG_HEAD = """\
# The segmenter's parameters, at their defaults. Copy this file, uncomment what you change, and
# pass it as params_file:=FILE. It is written by scripts/write_reference.py.
/**/roadseg:
  ros__parameters:
"""


def shown(value):
    return json.dumps(value)


def table(rows, last_title, last_cell):
    lines = [f"| Parameter | Default | Allowed | {last_title} | Meaning |", "|---" * 5 + "|"]
    for row in rows:
        default = "zeros" if isinstance(row.default, tuple) else f"`{shown(row.default)}`"
        cells = f"`{row.name}`", default, row.allowed, last_cell(row), row.description
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def when(row):
    return "unconfigured" if row in AT_CONFIGURE else "live" if row.live else "at start"


def methods(row):
    used_by = SETTINGS[row.name].methods if row.name in SETTINGS else METHODS
    return "all" if used_by == METHODS else ", ".join(used_by)


def reference():
    text = REFERENCE.read_text()
    blocks = {
        "node": table((*AT_CONFIGURE, *OF_NODE), "Set", when),
        "model": table(OF_MODEL, "Methods", methods),
    }
    for name, block in blocks.items():
        pattern = rf"(?s)(?<=<!-- {name} table -->)(.*?)(?=<!-- end -->)"
        before, _, after = re.split(pattern, text, maxsplit=1)
        text = f"{before}\n{block}\n{after}"
    return text


def config():
    entries = []
    for row in PARAMETERS:
        allowed = f" ({row.allowed})" if row.allowed else ""
        # ROS cannot read a file that sets nothing.
        comment = "" if row.name == "autostart" else "# "
        meaning = row.description.replace("`", "")
        entries.append(
            f"    ## {meaning}{allowed}\n    {comment}{row.name}: {shown(row.default)}\n"
        )
    return CONFIG_HEAD + "\n".join(entries)


if __name__ == "__main__":
    REFERENCE.write_text(reference())
    CONFIG.write_text(config())
