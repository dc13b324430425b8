"""Copying and updating the course, and starting JupyterLab in the right copy."""

import ast
import json
import re

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from bioenergy_utils import cli, course
from bioenergy_utils._paths import NOTEBOOKS
from bioenergy_utils.course import address
from bioenergy_utils.course.lessons import checked_names, tags
from bioenergy_utils.course.names import CellNames

LESSON = "tutorials/04_svr_dual.ipynb"
ANSWER = 'def total_slack(r, e):\n    return 7  # é\nexercises.check("tube_loss", total_slack)'


@pytest.fixture(autouse=True)
def opened(tmp_path, monkeypatch):
    """The folders and options with which JupyterLab would have started."""
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(address.SETTING, raising=False)
    monkeypatch.setattr(
        cli, "open_lab", lambda folder, options: started.extend([folder.resolve(), *options])
    )
    return started


def read(path):
    return nbformat.read(path, as_version=4)


def tags_in(folder):
    cells = [c for path in folder.rglob("*.ipynb") for c in json.loads(path.read_bytes())["cells"]]
    return {tag for cell in cells for tag in tags(cell)} & {"solution", "teacher", "expect"}


def make_older(path):
    """Turn a notebook into an unstamped one with other text, an answer and a note of its own."""
    notebook = read(path)
    del notebook.metadata["bioenergy"]
    notebook.cells[0].source = "# An older title"
    for cell in notebook.cells:
        if checked_names(cell.source) == ["tube_loss"] and cell.cell_type == "code":
            cell.source = ANSWER
        if "written" in tags(cell):
            cell.source += "\n\nWhat I conclude."
    notebook.cells.append(nbformat.v4.new_markdown_cell("My own note"))
    nbformat.write(notebook, path)


def test_a_second_copy_keeps_edits_restores_what_is_missing_and_says_what_differs(tmp_path, capsys):
    folder = tmp_path / "cours d'été"
    cli.main(["copy", str(folder)])
    (folder / LESSON).write_text("my work", encoding="utf-8")
    (folder / "00_start_here.ipynb").unlink()
    capsys.readouterr()
    cli.main(["copy", str(folder)])
    assert (folder / LESSON).read_text(encoding="utf-8") == "my work"
    assert (folder / "00_start_here.ipynb").exists()
    said = capsys.readouterr().out
    assert "04_svr_dual" in said and "00_start_here" not in said and "Delete" not in said


@pytest.mark.parametrize(
    ("options", "kept"),
    [([], {"solution"}), (["--no-solutions"], set()), (["--teacher"], {"solution", "teacher"})],
)
def test_each_audience_gets_its_cells_and_the_pages_that_they_link_to(options, kept, tmp_path):
    cli.main(["copy", ".", *options])
    assert tags_in(tmp_path) == kept
    for path in tmp_path.rglob("*.ipynb"):
        nbformat.validate(notebook := read(path))
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for link in re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)", text):
            assert (path.parent / link).exists(), link


@pytest.mark.parametrize("start_in", [".", "handout", "handout/tutorials"])
def test_repairing_a_handout_brings_no_solutions(start_in, tmp_path, monkeypatch, opened):
    cli.main(["copy", "handout", "--no-solutions"])
    handout = tmp_path / "handout"
    (handout / LESSON).rename(handout / "broken.ipynb")
    (handout / "00_start_here.ipynb").unlink()
    other = read(handout / "tutorials/06_elm.ipynb")
    other.cells.append(nbformat.v4.new_code_cell("x = 1\nsolution"))
    nbformat.write(other, handout / "tutorials/06_elm.ipynb")
    monkeypatch.chdir(start_in)
    cli.main(["lab"])
    assert opened == [handout] and (handout / LESSON).exists()
    assert tags_in(tmp_path) == set()


def test_lab_asks_which_of_two_copies():
    cli.main(["copy", "first", "--no-solutions"])
    cli.main(["copy", "second one"])
    with pytest.raises(SystemExit, match='(?s)several copies.*lab first.*lab "second one"'):
        cli.main(["lab"])


def test_lab_is_silent_about_saved_work(tmp_path, capsys):
    cli.main(["lab"])
    notebook = read(tmp_path / "my-course" / LESSON)
    notebook.cells[3].source = "my work"
    nbformat.write(notebook, tmp_path / "my-course" / LESSON)
    capsys.readouterr()
    cli.main(["lab"])
    assert capsys.readouterr().out == "Copied 0 files to my-course.\n"


def test_an_older_copy_is_told_and_updated_with_all_its_work(tmp_path, capsys):
    folder = tmp_path / "handout"
    cli.main(["copy", "handout", "--no-solutions"])
    make_older(folder / LESSON)
    (folder / "tutorials/06_elm.ipynb").write_text("damaged", encoding="utf-8")
    before = {path.read_bytes() for path in folder.rglob("*.*")}
    cli.main(["lab"])
    assert "Newer lessons exist for 1" in capsys.readouterr().out
    assert (folder / "NEWER LESSONS.md").exists()

    cli.main(["update"])
    assert before <= {path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}
    sources = [cell.source for cell in read(folder / LESSON).cells]
    assert ANSWER in sources and any(text.endswith("What I conclude.") for text in sources)
    assert sources[0] == read(NOTEBOOKS / LESSON).cells[0].source
    assert "<summary>Solution" not in str(sources) and not (folder / "NEWER LESSONS.md").exists()
    capsys.readouterr()
    cli.main(["update"])
    assert "Added 0 files, and replaced 0" in capsys.readouterr().out


def test_a_folder_with_solutions_is_refused_and_left_alone(tmp_path):
    (tmp_path / "renamed.ipynb").write_bytes((NOTEBOOKS / LESSON).read_bytes())
    with pytest.raises(SystemExit, match="renamed.ipynb holds solutions"):
        cli.main(["copy", str(tmp_path), "--no-solutions"])
    assert len(list(tmp_path.iterdir())) == 1


def test_unusable_folders_are_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="not a folder"):
        cli.main(["copy", str(tmp_path / "file")])
    with pytest.raises(SystemExit, match="course's own notebooks"):
        cli.main(["copy", str(NOTEBOOKS / "mine")])
    with pytest.raises(SystemExit, match="not a copy of the course"):
        cli.main(["update"])


@pytest.mark.parametrize("setting", ["", "https://github.com/some-one/course.git"])
def test_colab_copies_install_the_package_and_have_no_dead_links(setting, tmp_path, monkeypatch):
    monkeypatch.setenv(address.SETTING, setting)
    cli.main(["copy", ".", "--colab"])
    for path in tmp_path.rglob("*.ipynb"):
        nbformat.validate(notebook := read(path))
        install = next(cell.source for cell in notebook.cells if cell.cell_type == "code")
        ast.parse(TransformerManager().transform_cell(install))
        assert "--no-deps" in install
        assert ("git+https://github.com/some-one/course" if setting else "upload()") in install
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        assert re.findall(r"\]\((?!https?:)[\w./]+\.\w+\)", text) == []
        assert ("/blob/HEAD/notebooks/glossary.md" in text) == bool(setting)


@pytest.mark.parametrize("options", [[], ["--colab"]])
def test_an_update_adds_lessons_of_the_same_kind_as_the_copy(options, tmp_path):
    cli.main(["copy", ".", *options])
    original = (tmp_path / LESSON).read_bytes()
    (tmp_path / LESSON).unlink()
    cli.main(["update"])
    assert (tmp_path / LESSON).read_bytes() == original


def test_an_address_that_colab_cannot_open_is_refused(monkeypatch):
    monkeypatch.setenv(address.SETTING, "https://example.org/a/b")
    with pytest.raises(SystemExit, match="OWNER/NAME"):
        cli.main(["copy", ".", "--colab"])


@pytest.mark.parametrize(
    ("code", "assigned", "needed"),
    [
        ("a = 1\nb = a + c", "ab", "c"),
        ("a = a + 1", "a", "a"),
        ("a += 1", "a", "a"),
        ("try:\n    a\nexcept b as c:\n    d = c", "cd", "ab"),
        ("for a in b:\n    c = [d + a for d in e]", "ac", "be"),
        ("a = 1\ndef f(b=g(b)):\n    c = 2\n    return a + c", "af", "abg"),
    ],
)
def test_the_names_of_a_cell(code, assigned, needed):
    names = CellNames(code)
    assert (names.assigned, names.needed) == (set(assigned), set(needed))


def test_saving_swaps_a_widget_for_its_picture():
    output = {"data": {course.WIDGET_VIEW: {}, "image/png": "AA"}}
    course.drop_live_widgets(
        {"type": "notebook", "content": {"cells": [{"outputs": [output]}, {}]}}
    )
    assert list(output["data"]) == ["image/png"]


def test_widgets_whose_state_is_saved_are_left_alone():
    output = {"data": {course.WIDGET_VIEW: {}}}
    content = {"metadata": {"widgets": {}}, "cells": [{"outputs": [output]}]}
    course.drop_live_widgets({"type": "notebook", "content": content})
    assert course.WIDGET_VIEW in output["data"]


def test_a_port_is_not_taken_for_the_folder(tmp_path, opened):
    cli.main(["lab", "--port", "8890", "--no-browser"])
    assert opened == [tmp_path / "my-course", "--no-browser", "--port=8890"]
