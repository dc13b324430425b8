"""Finding a learner's file, and writing one whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ._checks import BriefError

START = "00_start_here.ipynb"


class MissingFileError(BriefError, FileNotFoundError):
    """A file is in none of the folders where a learner may have put it."""


def find_file(name: str | Path) -> Path:
    """Look for a file beside the notebook, and then in the folders above it, up to the course's.

    JupyterLab uploads a file to the folder that it shows, which at first is the course's own.
    """
    path, here = Path(name).expanduser(), Path.cwd()
    tops = [folder for folder in here.parents if (folder / START).exists()][:1]
    tops += filter(here.is_relative_to, map(Path, filter(None, [os.getenv("JUPYTER_SERVER_ROOT")])))
    above = [folder for folder in here.parents if any(map(folder.is_relative_to, tops))]
    places = list(dict.fromkeys(folder / path for folder in [here, *above]))
    if found := next(filter(Path.exists, places), None):
        return found
    folders = " and in ".join(str(place.parent) for place in places)
    raise MissingFileError(
        f"There is no file named {path.name!r}.\nWe looked in {folders}. "
        "Check the spelling, or upload the file there."
    )


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Give a hidden path beside `target` at which to make a file or folder, then move it there.

    Moving takes one step, so an error or an interruption leaves `target` as it was.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{uuid4().hex}")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)
