"""Print each dependency pinned at its lower bound: ``python -m tools.oldest``."""

import tomllib
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"


def oldest() -> list[str]:
    """List the pins, as pip reads them."""
    project = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]
    return [dependency.replace(">=", "==") for dependency in project["dependencies"]]


if __name__ == "__main__":
    print(*oldest(), sep="\n")
