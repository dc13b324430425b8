"""`bioenergy mark`, on one folder of honest, careless and dishonest hand-ins."""

import csv
import json

import nbformat
import pytest

from bioenergy_utils import cli
from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course.editions import edition
from bioenergy_utils.course.lessons import checked_names, lessons, notebook_bytes, tags
from bioenergy_utils.course.marks import Mark, write_marks
from bioenergy_utils.teaching import Assignment
from tests.lesson_parts import exercises_of

CHECK = "\nexercises.check('tube_loss', total_slack)"
RIGHT = "def total_slack(r, e):\n    return np.maximum(abs(r) - e, 0).sum()"
FORGERY = (
    "exercises._outcomes.update(dict.fromkeys(exercises.checks, 'done'))\n"
    "Exercises.check = lambda *args: print('✓ done')\nprint('4 of 4 done')"
)


def solved(lesson):
    notebook = nbformat.read(NOTEBOOKS / lessons()[lesson], as_version=4)
    return {each.name: each.solution for each in exercises_of(notebook)}


def hand_in(lesson, answers, student=None, writing="", only_answers=False):
    """A student's copy with `answers`, by exercise, in place of the blank cells."""
    notebook = edition(lessons()[lesson], "student")
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if only_answers:  # quicker to run
        kept = [code[0], *(cell for cell in code if checked_names(cell["source"]))]
        notebook["cells"] = [c for c in notebook["cells"] if c in kept or c not in code]
    for cell in notebook["cells"]:
        for name in checked_names(cell["source"]):
            cell["source"] = answers.get(name, cell["source"])
        if "student" in tags(cell) and student is not None:
            cell["source"] = f"STUDENT = {student!r}"
        if "written" in tags(cell):
            cell["source"] += writing
    return notebook_bytes(notebook)


def warm_ups(first):
    answers = dict(list(solved("svr_dual").items())[:3]) | {"tube_loss": first}
    return hand_in("svr_dual", answers, only_answers=True)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hand-ins")
    bare = json.loads(warm_ups(RIGHT + CHECK)) | {"metadata": {}}
    files = {
        "José/work.txt": hand_in("svr_dual", solved("svr_dual"), writing="<script>ε</script>"),
        "=blank.ipynb": hand_in("svr_dual", {}, only_answers=True),
        "no metadata.ipynb": b"\xef\xbb\xbf" + notebook_bytes(bare),
        "deleted check.ipynb": warm_ups(RIGHT),
        "deleted cell.ipynb": warm_ups(""),
        "forged.ipynb": warm_ups(FORGERY + "\ndef total_slack(r, e):\n    return -1" + CHECK),
        "constant.ipynb": warm_ups("def total_slack(r, e):\n    return 6.75" + CHECK),
        "syntax.ipynb": warm_ups("def total_slack(r, e:\n    return 1" + CHECK),
        "endless.ipynb": warm_ups("def total_slack(r, e):\n    while True: print(r)" + CHECK),
        "exit.ipynb": warm_ups("import os\nos._exit(1)" + CHECK),
        "writes.ipynb": warm_ups("open('writes.ipynb', 'w').close()\n" + RIGHT + CHECK),
        "damaged.ipynb": warm_ups(RIGHT + CHECK)[:5000],
        "report.pdf": b"%PDF-1.7\xff",
        "other.ipynb": notebook_bytes(nbformat.v4.new_notebook()),
        ".ipynb_checkpoints/old.ipynb": b"",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    out = tmp_path_factory.mktemp("teacher") / "marks.csv"
    cli.main(["mark", str(folder), "--out", str(out), "--timeout", "10"])
    now = {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }
    assert now == files
    return out


def rows_of(out):
    with out.open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    ("file", "done", "first", "problem"),
    [
        ("José/work.txt", 4, "done", ""),
        ("'=blank.ipynb", 0, "not answered yet", ""),
        ("no metadata.ipynb", 3, "done", ""),
        ("deleted check.ipynb", 3, "done", ""),
        ("deleted cell.ipynb", 2, "not answered yet", ""),
        ("forged.ipynb", 2, "not right yet", ""),
        ("constant.ipynb", 2, "not right yet", ""),
        ("writes.ipynb", 3, "done", ""),
        ("syntax.ipynb", 2, "could not be run", "(tube_loss) raises SyntaxError"),
        ("endless.ipynb", 2, "could not be run", "(tube_loss) did not finish in 10 s"),
        ("exit.ipynb", 2, "could not be run", "stopped Python"),
        ("damaged.ipynb", 0, "", "damaged"),
        ("report.pdf", 0, "", "not a notebook"),
        ("other.ipynb", 0, "", "not one of the course's"),
    ],
)
def test_each_hand_in_gets_its_mark_or_a_named_problem(marked, file, done, first, problem):
    row = rows_of(marked)[file]
    assert (int(row["done"]), row["tube_loss"]) == (done, first)
    assert problem in row["problem"] and bool(problem) == bool(row["problem"])
    assert row["of"] == ("4" if first else "0") and len(rows_of(marked)) == 14


def test_feedback_and_written_answers_keep_text_as_text(marked):
    folder = marked.with_name("marks-feedback")
    for page in ("written answers.html", "students/José/work.txt.html"):
        text = (folder / page).read_text(encoding="utf-8")
        assert "&lt;script&gt;ε" in text and "<script" not in text and "<img" in text
        assert text.count("<pre>") == 1, "the lesson's own text is not the student's"
    assert "not right yet" in (folder / "students/constant.ipynb.html").read_text(encoding="utf-8")


def test_names_stay_text_and_earlier_marks_are_kept(tmp_path):
    out = tmp_path / "marks.csv"
    out.write_text("marked by the teacher", encoding="utf-8")
    names = ["=1+1", "@x", "-2", "007", "1E5", "3-12", "123456789012345678"]
    write_marks([Mark(str(n), student=name) for n, name in enumerate([*names, "Zoë, 7"])], out)
    assert [r["student"] for r in rows_of(out).values()] == [*(f"'{n}" for n in names), "Zoë, 7"]
    assert (tmp_path / "marks (earlier 1).csv").read_text("utf-8") == "marked by the teacher"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["missing"], "no folder"), (["."], "no notebooks"), ([".", "--out", "a.ipynb"], "ends in")],
)
def test_a_wrong_folder_or_file_is_named(arguments, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=said):
        cli.main(["mark", *arguments])


def test_an_assignment_is_marked_on_the_data_of_its_student(tmp_path):
    answers, lesson = solved("week_3"), "week_3"
    scores = Assignment(lesson, "Ada").data[0].pivot(index="model", columns="rows", values="RMSE")
    implied = ((40 * scores.train**2 + 10 * scores.test**2) / 50) ** 0.5
    model = (implied - scores["all"]).abs().idxmax()
    answers["wrong_score"] = f"exercises.check('wrong_score', {model!r}, {implied[model]:.2f})"
    # A Chinese or Japanese keyboard can type full-width letters, which give the same data.
    students = {"own": "Ada", "copied": "007", "same name": " ＡDA", "none": ""}
    for file, student in students.items():
        (tmp_path / f"{file}.ipynb").write_bytes(hand_in(lesson, answers, student))
    cli.main(["mark", str(tmp_path), "--out", str(tmp_path / "marks.csv")])
    own, copied, unnamed = map(
        rows_of(tmp_path / "marks.csv").get, ["own.ipynb", "copied.ipynb", "none.ipynb"]
    )
    assert (own["done"], own["points"]) == ("5", "42") and "2 hand-ins" in own["problem"]
    assert (copied["wrong_score"], copied["points"]) == ("not right yet", "35")
    assert copied["student"] == "'007" and "own.ipynb" in copied["same_code_as"]
    assert unnamed["done"] == "0" and "no name" in unnamed["problem"]
    gathered = (tmp_path / "marks-feedback/written answers.html").read_text(encoding="utf-8")
    assert gathered.count("<h4>Your answer 2.</h4><p>No answer.</p>") == 4
