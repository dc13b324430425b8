"""The ``bioenergy`` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ._files import START
from .course import copy_course, drop_live_widgets

_LARGEST_MESSAGE = 500_000_000  # bytes; the form refuses a smaller upload than this in words


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bioenergy", description="Machine learning for bioenergy")
    commands = parser.add_subparsers(dest="command", required=True)
    copy = commands.add_parser("copy", help="copy the notebooks, never over an existing file")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.add_argument("--no-solutions", action="store_true", help="write a copy for students")
    lab = commands.add_parser(
        "lab",
        help="copy the notebooks, then open JupyterLab there",
        epilog="Other options go to JupyterLab. Write them after DIR, as in --no-browser.",
    )
    lab.add_argument("folder", type=Path, metavar="DIR", nargs="?", default=Path("my-course"))
    # Declared, or the value in `--port 8890` would be taken for DIR.
    lab.add_argument("--port", help="JupyterLab's port")
    lab.add_argument("--ip", help="JupyterLab's address")
    commands.add_parser("fetch", help="download the measured tables for the field tests")
    return parser


def _copy(folder: Path, solutions: bool) -> None:
    report = copy_course(folder, None if solutions else "student")
    print(f"Copied {len(report.copied)} files to {folder}.")
    if report.differing:
        print("These differ from the course's and were kept. Delete one to get a fresh copy.")
        print(*(f"  {name}" for name in report.differing), sep="\n")


def _lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    # The course's matrices are small, and a second BLAS thread only slows them down.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    hook = f"{drop_live_widgets.__module__}.{drop_live_widgets.__name__}"
    os.chdir(folder)
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={Path.cwd()}",
            f"--LabApp.default_url=/lab/tree/{START}",
            f"--ContentsManager.pre_save_hook={hook}",
            # An upload is one message, and the default limit of 10 MiB would drop it in silence.
            f"--ServerApp.tornado_settings={{'websocket_max_message_size': {_LARGEST_MESSAGE}}}",
            "--ServerApp.allow_root=True",  # containers have no other user
            *options,
        ]
    )


def _fetch() -> None:
    from . import datasets

    try:
        paths = datasets.fetch_all()
    except datasets.DownloadError as error:
        sys.exit(f"bioenergy: {error}")
    print(*paths.values(), sep="\n")


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line, on `argv` or else on the process's arguments."""
    parser = _parser()
    args, extra = parser.parse_known_args(argv)
    if extra and args.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        if args.command == "fetch":
            _fetch()
        elif args.command == "copy":
            _copy(args.folder, solutions=not args.no_solutions)
        else:
            _copy(args.folder, solutions=True)
            given = {name: getattr(args, name) for name in ("port", "ip")}
            _lab(args.folder, [*extra, *(f"--{k}={v}" for k, v in given.items() if v is not None)])
    except (OSError, ValueError) as error:
        sys.exit(f"bioenergy: {error}")
