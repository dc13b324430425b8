"""Build a deck for each week from the lessons' cells: ``python -m tools.slides FOLDER``.

A cell that is tagged ``slide`` becomes one slide, under the nearest heading above it.
"""

import base64
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course.lessons import read_notebook, source, tags
from tools.equations import keep_tags

ROOT = Path(__file__).resolve().parent.parent
GUIDE = ROOT / "docs" / "teaching.md"
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)


def decks() -> dict[str, list[Path]]:
    """Read each deck's title and lessons from the teaching guide's plan, where they stand once."""
    rows = re.findall(r"^\| ((?:Week \d|Project): [^|]*) \|(.*)$", GUIDE.read_text("utf-8"), re.M)
    lesson = r"\(\.\./notebooks/((?:tutorials|replications|field_tests)/\w+\.ipynb)\)"
    return {title: [NOTEBOOKS / name for name in re.findall(lesson, rest)] for title, rest in rows}


def file_name(title: str) -> str:
    """Name a deck's file, as ``week-1``."""
    return title.partition(":")[0].lower().replace(" ", "-")


def _slides(path: Path, folder: Path) -> Iterator[str]:
    """Give a lesson's slides in Markdown, and write their pictures into `folder`."""
    cells = read_notebook(path)["cells"]
    heading = lesson = HEADING.findall(source(cells[0]))[0]
    for number, cell in enumerate(cells):
        text = (
            source(cell) if cell["cell_type"] == "markdown" and "solution" not in tags(cell) else ""
        )
        headings = HEADING.findall(text)
        opening = HEADING.match(text)
        title, heading = opening[1] if opening else heading, headings[-1] if headings else heading
        if "slide" not in tags(cell):
            continue
        top = f"## {title}\n\n" + f"{{.lesson}}\n{lesson}\n\n" * (title != lesson)
        if text:
            body = HEADING.sub(r"**\1**", text[opening.end() :] if opening else text)
            yield top + re.sub(r"\[([^][]+)\]\([^)\s]+\)", r"\1", body)  # a deck has no links
        for index, output in enumerate(cell.get("outputs", [])):
            if png := output.get("data", {}).get("image/png"):
                name = f"{path.parent.name}-{path.stem}-{number}-{index}.png"
                (folder / name).write_bytes(base64.b64decode("".join(png)))
                alt = re.sub(r"([][*_$<])", r"\\\1", output["metadata"]["image/png"]["alt"])
                yield f"{top}![{alt}]({name})\n\n{{.caption}}\n{alt}"


def contents_page() -> str:
    """Write the web site's page that links to the decks."""
    links = [f'- <a href="slides/{file_name(title)}.html">{title}</a>' for title in decks()]
    return "\n".join(["# Slides", "", "Use the arrow keys to move through a deck.", "", *links, ""])


def build(target: Path) -> int:
    """Build the decks into `target`, and return Sphinx's exit status."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, built = Path(scratch, "source"), Path(scratch, "built")
        folder.mkdir()
        for title, lessons in decks().items():
            slides = [slide for path in lessons for slide in _slides(path, folder)]
            deck = "\n\n".join([f"# {title}", "Machine learning for bioenergy", *slides])
            (folder / f"{file_name(title)}.md").write_text(keep_tags(deck), encoding="utf-8")
        contents = "\n".join(["# Slides", "```{toctree}", ":maxdepth: 1", *map(file_name, decks())])
        (folder / "index.md").write_text(f"{contents}\n```\n", encoding="utf-8")
        options = ["-W", "-q", "-b", "revealjs", "-c", ROOT / "docs" / "site" / "slides"]
        # In a process of its own: Sphinx keeps the settings of a site that it has just built.
        places = ["-d", Path(scratch, "trees"), folder, built]
        status = subprocess.call([sys.executable, "-m", "sphinx", *map(str, options + places)])
        if status == 0:
            shutil.copytree(built, target, dirs_exist_ok=True)
    return status


if __name__ == "__main__":
    sys.exit(build(Path(sys.argv[1])))
