"""Copying the course into a folder, and recognising such a folder later."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .._files import START, staged
from .._paths import NOTEBOOKS
from .colab import prepare_for_colab
from .editions import LEARNER, LEFT_OUT, STUDENT, TEACHER, edition, stamp
from .lessons import (
    Notebook,
    course_files,
    lesson_name,
    lessons,
    notebook_bytes,
    read_notebook,
    tags,
)


class CopyReport(NamedTuple):
    """The files that were written, those that differ, and those of them from another version."""

    copied: list[Path]
    differing: list[Path]
    outdated: list[Path]


def _made_for(notebook: Notebook) -> str | None:
    """Read a notebook's audience from its stamp, or else from the cells that it holds."""
    if stamp(notebook).get("audience") in LEFT_OUT:
        return str(stamp(notebook)["audience"])
    found = {tag for cell in notebook["cells"] for tag in tags(cell)}
    if "solution" in found:
        return TEACHER if "teacher" in found else LEARNER
    return STUDENT if lesson_name(notebook) else None


def _readable(paths: Iterable[Path]) -> Iterator[Notebook]:
    for path in paths:
        with suppress(ValueError, OSError):  # one damaged notebook must not lock the others
            yield read_notebook(path)


def _lesson_paths(folder: Path) -> list[Path]:
    return [folder / name for name in course_files() if name.suffix == ".ipynb"]


def _audiences(paths: Iterable[Path]) -> set[str | None]:
    return set(map(_made_for, _readable(paths))) - {None}


def audience_of(folder: Path) -> str | None:
    """Say for whom the copy in `folder` was made. In a mixture, the fewest solutions count."""
    found = _audiences(_lesson_paths(folder)) or _audiences(folder.rglob("*.ipynb"))
    return next((audience for audience in LEFT_OUT if audience in found), None)


def is_for_colab(folder: Path) -> bool:
    """Say whether the copy in `folder` was made for Google Colab."""
    return any(stamp(notebook).get("colab") for notebook in _readable(_lesson_paths(folder)))


def _is_copy(folder: Path) -> bool:
    with suppress(OSError):  # a folder that we may not read is not the learner's
        own = folder.resolve() == NOTEBOOKS
        return not own and (
            (folder / START).exists()
            or any((folder / name).exists() for name in lessons().values())
        )
    return False


def find_copies(here: Path) -> list[Path]:
    """Find the copy of the course that holds `here`, or else the copies directly inside it."""
    around = [folder for folder in [here, *here.parents] if _is_copy(folder)]
    return around[:1] or [folder for folder in sorted(here.iterdir()) if _is_copy(folder)]


def _refuse_answers(folder: Path) -> None:
    for path in folder.rglob("*.ipynb"):  # checkpoints too: they would be handed out
        if any(tags(cell) & {"solution", "teacher"} for cell in read_notebook(path)["cells"]):
            raise ValueError(f"{path} holds solutions. Choose an empty folder for students.")


def _is_other_version(path: Path, lesson: Notebook) -> bool:
    with suppress(ValueError):  # a damaged file has no version
        return stamp(read_notebook(path)).get("version") != stamp(lesson)["version"]
    return False


def copy_course(folder: Path, audience: str | None = None, *, colab: bool = False) -> CopyReport:
    """Copy the course into `folder`, never over an existing file.

    Each file is written whole or not at all.

    Parameters
    ----------
    folder : Path
        Made if it does not exist.
    audience : {"student", "learner", "teacher"}, optional
        By default that of the copy which is already there, or else "learner". For "student", a
        folder that holds solutions is refused.
    colab : bool
        Whether to write notebooks for Google Colab, each of which installs the package.

    Returns
    -------
    CopyReport
        Paths relative to `folder`.
    """
    if folder.resolve().is_relative_to(NOTEBOOKS):
        raise ValueError(f"{folder} is inside the course's own notebooks. Choose another folder.")
    if folder.is_file():
        raise ValueError(f"{folder} is a file, not a folder.")
    if audience == STUDENT:
        _refuse_answers(folder)
    audience = audience or audience_of(folder) or LEARNER
    report = CopyReport([], [], [])
    for name in course_files():
        lesson = edition(name, audience) if name.suffix == ".ipynb" else None
        if lesson and colab:
            prepare_for_colab(lesson)
        # Bytes, not permissions: a copy of a read-only installation must be writable.
        content = notebook_bytes(lesson) if lesson else (NOTEBOOKS / name).read_bytes()
        target = folder / name
        if not target.exists():
            with staged(target) as draft:
                draft.write_bytes(content)
            report.copied.append(name)
        elif target.read_bytes() != content:
            report.differing.append(name)
            if lesson and _is_other_version(target, lesson):
                report.outdated.append(name)
    return report
