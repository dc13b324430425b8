"""A Colab copy, run alone on a machine that has most libraries and lacks the course."""

import os
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest

from bioenergy_utils.course import address, copy_course

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
MAY_BE_LACKING = {"chardet", "clevercsv", "python_calamine", "regex"}


@pytest.mark.parametrize(
    ("setting", "lesson"), [("some-one/course", "your_data"), ("", "assignments/week_1")]
)
def test_its_first_cell_installs_only_the_course_and_what_is_lacking(
    setting, lesson, tmp_path, monkeypatch
):
    venv.create(tmp_path / "machine")
    python, content = tmp_path / "machine/bin/python", tmp_path / "content"
    (site,) = (tmp_path / "machine").glob("lib/python*/site-packages")
    lacking = {file.parts[0] for name in MAY_BE_LACKING for file in metadata.files(name)}
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "bioenergy" not in library.name and library.name not in lacking:
            (site / library.name).symlink_to(library)
    content.mkdir()
    if not setting:  # stand in for Colab's upload button
        build = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", content, ROOT]
        subprocess.run([sys.executable, *build], check=True)
        (content / "google/colab").mkdir(parents=True)
        upload = "import glob\ndef upload():\n    return dict.fromkeys(glob.glob('*.whl'))"
        (content / "google/colab/files.py").write_text(upload, encoding="utf-8")
    monkeypatch.setenv(address.SETTING, setting)
    copy_course(tmp_path / "copies", colab=True)
    (tmp_path / "copies" / f"{lesson}.ipynb").rename(content / "lesson.ipynb")
    before = set(site.glob("*.dist-info"))

    variables = os.environ | {
        "PYTHONPATH": "",
        "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}",
        # git reads this checkout wherever the cell names the public repository.
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{ROOT.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/some-one/course",
    }
    run = [python, "-c", "from nbclient.cli import main; main()", "lesson.ipynb"]
    subprocess.run(run, check=True, cwd=content, env=variables)

    changed = {path.name.partition("-")[0] for path in set(site.glob("*.dist-info")) ^ before}
    assert changed == {"bioenergy_utils", *MAY_BE_LACKING}
    assert (content / "sample_runs.csv").exists()
