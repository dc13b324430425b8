"""Imports inside the package are relative, and point one way."""

import ast
from pathlib import Path

import bioenergy_utils

PACKAGE = Path(bioenergy_utils.__file__).parent
# A part may import itself and the layers below its own.
LAYERS = [
    ["_checks", "_intervals", "_parallel", "_paths", "_rounding", "_stacks"],
    ["_files"],
    ["_groups", "fuel", "metrics", "course"],
    ["models", "optimize", "datasets"],
    ["claims", "validation", "importance"],
    ["studies", "own_data"],
    ["teaching", "cli", "__init__"],
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def test_imports_are_relative_and_point_down():
    for path in PACKAGE.rglob("*.py"):
        place = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            line = f"{'/'.join(place)}: {ast.unparse(node)}"
            assert "bioenergy_utils" not in line
            if getattr(node, "level", 0) == len(place):
                for name in node.names:
                    part = (node.module or name.name).partition(".")[0]
                    assert HEIGHT[part] < HEIGHT[place[0]], line


def test_no_folder_imports_a_private_module_of_another():
    for path in PACKAGE.rglob("*.py"):
        folders = path.relative_to(PACKAGE).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                start = folders[: len(folders) - node.level + 1]
                part, *inside = [*start, *(node.module or "").split(".")]
                if folders[:1] != (part,):
                    names = [*inside, *(name.name for name in node.names)]
                    reached = [n for n in names if n.startswith("_") or n == "reader"]
                    assert not reached, f"{path.name}: {ast.unparse(node)}"
