"""Execute notebooks and store their outputs, cleaned: ``python -m tools.notebooks [NAME ...]``."""

import base64
import io
import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from bioenergy_utils import datasets
from bioenergy_utils._files import staged
from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course import drop_live_widgets

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def find(*names: str) -> list[Path]:
    """List the notebooks whose path holds one of `names`, or all of them."""
    paths = [p for p in sorted(NOTEBOOKS.rglob("*.ipynb")) if ".ipynb_checkpoints" not in p.parts]
    return [p for p in paths if any(n in f"notebooks/{label(p)}.ipynb" for n in names or [""])]


def label(path: Path) -> str:
    """Name a notebook as ``tutorials/06_elm``."""
    return path.relative_to(NOTEBOOKS).with_suffix("").as_posix()


def uses_downloads(path: Path) -> bool:
    """Whether a notebook's stored outputs come from downloaded tables."""
    return path.parent.name in ("field_tests", "replications") and path.stem != "01_biodiesel"


def runnable(paths: list[Path]) -> list[Path]:
    """Leave out the notebooks whose tables have not been downloaded, and say so."""
    offline = [path for path in paths if not uses_downloads(path)]
    if offline == paths or not datasets.missing_downloads():
        return paths
    print("Leaving out those that use downloads: run `bioenergy fetch`, or set BIOENERGY_DATA.")
    return offline


def execute(notebook: NotebookNode, folder: Path, **variables: str) -> None:
    """Run every cell in a new kernel, in `folder`, with extra environment `variables`."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": folder}},
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    )
    client.execute(env=os.environ | {"OMP_NUM_THREADS": "1"} | variables)


def _shrink(png: str) -> str:
    """Store a figure with 256 colours, which is a third of the size."""
    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    small = io.BytesIO()
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(small, "png")
    return base64.b64encode(small.getvalue()).decode("ascii")


def clean(notebook: NotebookNode) -> None:
    """Remove what belongs to one kernel or one editor."""
    notebook.metadata = nbformat.from_dict(METADATA)
    drop_live_widgets({"type": "notebook", "content": notebook})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        for key in set(cell.metadata) - {"tags", "mistakes", "jupyter"}:
            del cell.metadata[key]
        if "expect" in cell.metadata.get("tags", []):
            cell.metadata.jupyter = {"source_hidden": True}
        if cell.metadata.get("jupyter", {}).get("source_hidden"):  # fold it on the web site too
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "hide-input"})
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = _shrink(output.data["image/png"])


def main(names: list[str]) -> None:
    """Refresh the named notebooks, or all. One that fails is left as it was."""
    if unknown := [name for name in names if not find(name)]:
        sys.exit(f"No notebook's path holds {', '.join(unknown)}.")
    for path in runnable(find(*names)):
        notebook, start = nbformat.read(path, as_version=4), time.perf_counter()
        execute(notebook, path.parent)
        clean(notebook)
        with staged(path) as draft:
            draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
        print(f"{label(path)}: {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
