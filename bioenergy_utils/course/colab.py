"""A notebook for Google Colab, where it stands alone on a machine that lacks the package."""

import posixpath
import re
import shutil
from pathlib import Path

from .._paths import NOTEBOOKS
from .address import Repository, repository
from .lessons import Cell, Notebook, code_cells, source

# Colab has every library that the notebooks need, except perhaps these, which read files. With
# --no-deps, pip cannot change any other, which would force a restart.
FILE_LIBRARIES = (
    "beautifulsoup4>=4.12.3",
    "chardet>=5.2.0,<6",  # for clevercsv
    "clevercsv>=0.8.5",
    "python-calamine>=0.12.0",
    "regex",  # for clevercsv
)
_INSTALL = """\
# @title Install the course. Run this cell first, each time that Colab gives you a new machine.
import importlib.util

if importlib.util.find_spec("bioenergy_utils") is None:
{find_package}
    %pip install --quiet --no-deps "{{course_package}}"
    %pip install --quiet --no-deps {libraries}
    importlib.invalidate_caches()

from bioenergy_utils.course import copy_data_files

copy_data_files()"""
_ASK_FOR_WHEEL = """\
    from google.colab import files

    print("Choose the course's .whl file, which your teacher gave you.")
    (course_package,) = files.upload()"""


def copy_data_files() -> None:
    """Put the data files that belong beside the notebooks into the current folder, if missing."""
    for path in NOTEBOOKS.glob("*.csv"):
        if not Path(path.name).exists():
            shutil.copyfile(path, path.name)


def _with_public_links(text: str, folder: str, public: Repository | None) -> str:
    """Replace the links to other files of the course, since Colab opens one file only."""

    def replace(link: re.Match[str]) -> str:
        if public is None:
            return link["words"]
        file = posixpath.normpath(posixpath.join(folder, link["file"]))
        address = public.colab(file) if file.endswith(".ipynb") else public.page(file)
        return f"[{link['words']}]({address})"

    return re.sub(r"\[(?P<words>[^][]+)\]\((?P<file>[\w./-]+\.(?:ipynb|md|csv))\)", replace, text)


def prepare_for_colab(notebook: Notebook) -> None:
    """Change a notebook from `edition` in place: add an install cell, and use Colab's folding."""
    public = repository()
    folder = posixpath.dirname(notebook["metadata"]["bioenergy"]["notebook"])
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = _with_public_links(source(cell), folder, public)
    for cell in code_cells(notebook):
        if cell["metadata"].get("jupyter", {}).get("source_hidden"):
            cell["source"] = source(cell).replace("# ", "# @title ", 1)
            cell["metadata"]["cellView"] = "form"
    find_package = f'    course_package = "git+{public.url}"' if public else _ASK_FOR_WHEEL
    libraries = " ".join(f'"{library}"' for library in FILE_LIBRARIES)
    install: Cell = {
        "cell_type": "code",
        "id": "install",
        "metadata": {"cellView": "form", "tags": ["install"]},
        "source": _INSTALL.format(find_package=find_package, libraries=libraries),
        "execution_count": None,
        "outputs": [],
    }
    notebook["cells"].insert(1, install)
    notebook["metadata"]["bioenergy"]["colab"] = True
