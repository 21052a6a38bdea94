"""The `roadseg` command. Each subcommand is a module with `add_arguments` and `run`."""

from .dispatch import main

__all__ = ["main"]
