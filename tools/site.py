"""Build the web site: ``python -m tools.site FOLDER``.

The pages show the stored outputs. The notebooks run only to draw their explorers' frames.
"""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from sphinx.cmd.build import build_main

from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course import copy_course
from bioenergy_utils.course.lessons import notebook_bytes, read_notebook
from tools import slides
from tools.equations import keep_tags
from tools.frames import draw_frames
from tools.notebooks import find, runnable
from tools.site_controls import add_controls, link_pictures

ROOT = Path(__file__).resolve().parent.parent
API = [
    "models",
    "optimize",
    "datasets",
    "fuel",
    "metrics",
    "validation",
    "importance",
    "claims",
    "own_data",
    "studies",
    "teaching",
]
SECTIONS = {
    "Begin": ["notebooks/00_start_here", "notebooks/glossary"],
    "Tutorials": ["notebooks/tutorials/*"],
    "Replications": ["notebooks/replications/*"],
    "Measured data": ["notebooks/field_tests/*"],
    "Assignments": ["notebooks/assignments/week_*", "notebooks/assignments/final_project"],
    "Your own work": ["notebooks/your_data", "notebooks/check_a_paper"],
    "Manual": ["docs/*", "slides", "data/README", "CHANGELOG"],
    "API reference": [f"api/{name}" for name in API],
}


def gather(source: Path) -> None:
    """Lay the pages out as in the repository, so that their relative links hold."""
    copy_course(source / "notebooks")
    (source / "slides.md").write_text(slides.contents_page(), encoding="utf-8")
    for folder in ("docs", "data"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns(".*", "site"))
    for name in ("LICENSE", "CITATION.cff", "CHANGELOG.md"):
        shutil.copy(ROOT / name, source)
    contents = [
        f"```{{toctree}}\n:hidden:\n:glob:\n:caption: {caption}\n" + "\n".join([*pages, "```"])
        for caption, pages in SECTIONS.items()
    ]
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (source / "index.md").write_text("\n\n".join([readme, *contents]), encoding="utf-8")
    (source / "api").mkdir()
    for name in API:
        page = f"{name}\n{'=' * len(name)}\n\n.. automodule:: bioenergy_utils.{name}\n"

        (source / "api" / f"{name}.rst").write_text(page, encoding="utf-8")


def prepare_notebooks(source: Path, pages: Path) -> None:
    """Draw the explorers' frames into `pages`, and adapt the notebooks in `source`."""

    def draw(path: Path) -> dict[str, Any]:
        return draw_frames(path, pages / "frames") if path in can_run else {}

    can_run = runnable(find())
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for path, explorers in zip(find(), pool.map(draw, find()), strict=True):
            name = path.relative_to(NOTEBOOKS)
            notebook = read_notebook(source / "notebooks" / name)
            for cell in notebook["cells"]:
                if cell["cell_type"] == "markdown":
                    cell["source"] = keep_tags(cell["source"])
            top = "../" * len(name.parts)
            add_controls(notebook, explorers, f"{top}frames")
            link_pictures(notebook, pages / "figures", f"{top}figures")
            (source / "notebooks" / name).write_bytes(notebook_bytes(notebook))


def build(target: Path) -> int:
    """Build into `target`, and return Sphinx's exit status. A warning is a failure."""
    with tempfile.TemporaryDirectory() as scratch:
        source, pages = Path(scratch, "source"), Path(scratch, "pages")
        gather(source)
        copy_course(pages / "course")
        copy_course(pages / "colab", colab=True)
        prepare_notebooks(source, pages)
        options = ["-W", "-q", "-c", ROOT / "docs" / "site", "-d", Path(scratch, "doctrees")]
        status = build_main([*map(str, [*options, source, pages])]) or slides.build(
            pages / "slides"
        )
        if status == 0:
            shutil.copytree(pages, target, dirs_exist_ok=True)
            print(f"Open {target / 'index.html'}")
    return status


if __name__ == "__main__":
    sys.exit(build(Path(sys.argv[1])))
