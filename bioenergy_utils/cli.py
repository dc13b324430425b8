"""The ``bioenergy`` command."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .course import CopyReport, copy_course, update_course
from .course.copying import find_copies
from .course.editions import STUDENT, TEACHER
from .course.lab import open_lab

_DEFAULT_FOLDER = Path("my-course")
_NOTICE = "NEWER LESSONS.md"
_NOTICE_TEXT = """\
# Newer lessons exist

Some notebooks in this folder are from an older version of the course. They still run.

To get the newer lessons, save and close your notebooks. Then choose *File → New → Terminal*, and
type `bioenergy update`. Your answers are carried into the new notebooks, and each old notebook is
kept, unchanged, in the folder `earlier versions`.
"""


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"it must be a whole number above 0, and not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bioenergy", description="Machine learning for bioenergy")
    commands = parser.add_subparsers(dest="command", required=True)

    copy = commands.add_parser("copy", help="copy the notebooks, never over an existing file")
    copy.set_defaults(run=_run_copy)
    copy.add_argument("folder", type=Path, metavar="DIR")
    audience = copy.add_mutually_exclusive_group()
    for option, name, words in [
        ("--no-solutions", STUDENT, "write a copy for students"),
        ("--teacher", TEACHER, "include the model answers of the assignments"),
    ]:
        audience.add_argument(option, dest="audience", action="store_const", const=name, help=words)
    copy.add_argument("--colab", action="store_true", help="write notebooks for Google Colab")

    lab = commands.add_parser(
        "lab",
        help="copy the notebooks, then open JupyterLab there",
        epilog="Other options go to JupyterLab. Write them after DIR, as in --no-browser.",
    )
    lab.set_defaults(run=_run_lab)
    lab.add_argument("folder", type=Path, metavar="DIR", nargs="?")
    # Declared, or the value in `--port 8890` would be taken for DIR.
    lab.add_argument("--port", help="JupyterLab's port")
    lab.add_argument("--ip", help="JupyterLab's address")

    update = commands.add_parser("update", help="get newer lessons, and keep all your work")
    update.set_defaults(run=_run_update)
    update.add_argument("folder", type=Path, metavar="DIR", nargs="?")

    mark = commands.add_parser(
        "mark",
        help="rerun handed-in notebooks, and write their marks",
        epilog="This runs the students' code with your permissions. Use a container, a virtual "
        "machine or an account that holds nothing private. See docs/marking.md.",
    )
    mark.set_defaults(run=_run_mark)
    mark.add_argument("folder", type=Path, metavar="DIR")
    mark.add_argument("--out", type=Path, metavar="FILE", default=Path("marks.csv"))
    mark.add_argument("--timeout", type=_positive, default=30, help="seconds for a student's cell")
    mark.add_argument("--jobs", type=_positive, help="how many notebooks run at once")

    fetch = commands.add_parser("fetch", help="download the measured tables for the field tests")
    fetch.set_defaults(run=_run_fetch)
    return parser


def _typed(command: str, folder: Path) -> str:
    """Write a command as it must be typed here, where the environment may not be active."""
    program = "bioenergy" if shutil.which("bioenergy") else sys.argv[0]
    return " ".join(
        f'"{word}"' if " " in word else word for word in [program, command, str(folder)]
    )


def _own_copy(command: str) -> Path:
    """Find the learner's copy, so that a student with a handout does not get a second copy."""
    here = Path.cwd()
    copies = find_copies(here)
    if not copies or here / _DEFAULT_FOLDER in copies:
        return _DEFAULT_FOLDER
    if len(copies) > 1:
        choices = "".join(f"\n  {_typed(command, Path(copy.name))}" for copy in copies)
        raise ValueError(f"There are several copies of the course here. Name one:{choices}")
    return copies[0]


def _copy(folder: Path, audience: str | None = None, colab: bool = False) -> CopyReport:
    report = copy_course(folder, audience, colab=colab)
    print(f"Copied {len(report.copied)} files to {folder}.")
    if report.outdated:
        print(
            f"Newer lessons exist for {len(report.outdated)} of the notebooks there. "
            f"This command gets them, and keeps all your work:\n  {_typed('update', folder)}"
        )
    return report


def _run_copy(args: argparse.Namespace) -> None:
    if differing := _copy(args.folder, args.audience, args.colab).differing:
        print("These files differ from the course's, and were left as they are:")
        print(*(f"  {name}" for name in differing), sep="\n")


def _run_lab(args: argparse.Namespace) -> None:
    folder = args.folder or _own_copy("lab")
    # JupyterLab's log soon hides what we print, so the notice also stands among the files.
    if _copy(folder).outdated and not (folder / _NOTICE).exists():
        (folder / _NOTICE).write_text(_NOTICE_TEXT, encoding="utf-8")
    given = [f"--{name}={value}" for name in ("port", "ip") if (value := getattr(args, name))]
    open_lab(folder, [*args.extra, *given])


def _run_update(args: argparse.Namespace) -> None:
    folder = args.folder or _own_copy("update")
    if not folder.is_dir() or folder.resolve() not in find_copies(folder.resolve()):
        raise ValueError(f"{folder} is not a copy of the course. Name the folder that holds yours.")
    report = update_course(folder)
    notice = folder / _NOTICE
    if notice.is_file() and notice.read_text(encoding="utf-8") == _NOTICE_TEXT:
        notice.unlink()
    print(f"Added {len(report.added)} files, and replaced {len(report.replaced)} older notebooks.")
    for name, answers in report.replaced.items():
        if answers:
            print(f"  {name}: {answers} of your answers carried over")
    if report.replaced:
        print(f"Your old notebooks, with all your other changes, are in {report.kept_in}.")
        print("If a notebook is open in JupyterLab, close it without saving, and open it again.")


def _run_mark(args: argparse.Namespace) -> None:
    from .course.marking import mark_folder
    from .course.marks import feedback_folder

    print("This runs the students' code with your permissions.", flush=True)
    marks = mark_folder(args.folder, args.out, seconds=args.timeout, jobs=args.jobs)
    print(f"Files marked: {len(marks)}. With a problem: {sum(bool(m.problems) for m in marks)}.")
    print(f"The marks are in {args.out}.")
    print(f"The feedback and the written answers are in {feedback_folder(args.out)}.")


def _run_fetch(_args: argparse.Namespace) -> None:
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
    args.extra = extra
    try:
        args.run(args)
    except (OSError, ValueError) as error:
        sys.exit(f"bioenergy: {error}")
