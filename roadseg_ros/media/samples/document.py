"""Reads JSON and YAML, and checks the values found there."""

from __future__ import annotations

import json
import math
import reprlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn
from unicodedata import category, normalize

import yaml

from ...errors import MediaError
from ...model.sample import DEFAULT_TARGET

DOCUMENT_SUFFIXES = (".json", ".yaml", ".yml")
# A LabelMe file can hold its picture. YAML is parsed some hundred times more slowly than JSON.
MAX_JSON_BYTES = 128 * 2**20
MAX_YAML_BYTES = 2 * 2**20
_MAX_NUMBER = 10**6

# YAML's aliases can make a small file stand for a value too large to print.
_brief = reprlib.Repr()
_brief.maxlevel = 2


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as text. YAML's own guess turns the frame 0010 into 8."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        _refuse_repeats(key.value for key, _ in node.value)
        return mapping


def read_document(path: Path) -> Any:
    is_json = path.suffix.lower() == ".json"
    limit = MAX_JSON_BYTES if is_json else MAX_YAML_BYTES
    if path.stat().st_size > limit:
        raise MediaError(f"it is over the limit of {limit // 2**20} MB for its format")
    data = path.read_bytes()
    try:
        if is_json:
            return json.loads(data, object_pairs_hook=_mapping)
        return yaml.load(data, _TextLoader)
    except RecursionError as error:
        raise MediaError("it is nested too deeply") from error
    except (ValueError, OverflowError, yaml.YAMLError) as error:
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise MediaError(f"it is not valid {'JSON' if is_json else 'YAML'}: {cause}") from error


def refuse(name: str, expected: str, value: object) -> NoReturn:
    raise MediaError(f"{name} must be {expected}, not {_brief.repr(value)}")


def as_mapping(name: str, value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else refuse(name, "keys with values", value)


def as_list(name: str, value: object) -> list[Any]:
    return value if isinstance(value, list) else refuse(name, "a list", value)


def as_text(name: str, value: object) -> str:
    text = str(value).strip() if type(value) in (str, int) else ""
    return text or refuse(name, "text", value)


def as_name(name: str, value: object) -> str:
    """A target's name. Accents have two spellings, and "Road" must not become a second target."""
    text = normalize("NFC", as_text(name, value))
    return DEFAULT_TARGET if text.lower() == DEFAULT_TARGET else text


def as_number(name: str, value: Any) -> float:
    number = math.nan
    if type(value) in (str, int, float):
        with suppress(ValueError, OverflowError):
            number = float(value)
    return number if abs(number) < _MAX_NUMBER else refuse(name, "a number under a million", value)


def as_count(name: str, value: object) -> int:
    number = as_number(name, value)
    return int(number) if number >= 0 and number % 1 == 0 else refuse(name, "0, 1, 2…", value)


def as_numbers(name: str, value: object, meaning: str) -> list[float]:
    """`meaning` names the numbers, as in "x, y"."""
    if not isinstance(value, list) or len(value) != len(meaning.split(",")):
        refuse(name, f"[{meaning}]", value)
    return [as_number(f"each of {name}'s {meaning}", number) for number in value]


def as_points(name: str, value: object) -> list[list[float]]:
    return [as_numbers("a point", point, "x, y") for point in as_list(name, value)]


def as_path(name: str, value: object, folder: Path) -> Path:
    """Relative to `folder`, with either kind of slash."""
    text = as_text(name, value)
    if any(category(character) in ("Cc", "Cs") for character in text):
        refuse(name, "a path (in quotes, write \\\\ or / for a backslash)", value)
    return folder / text.replace("\\", "/")


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        _refuse_repeats(key for key, _ in pairs)
    return mapping


def _refuse_repeats(keys: Iterable[str]) -> None:
    for key, count in Counter(keys).items():
        if count > 1:
            raise MediaError(f"the key {_brief.repr(key)} stands twice in one entry")
