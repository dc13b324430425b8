"""The buttons above a notebook on the web site, built from one page with the site's settings."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from bioenergy_utils.course import address

pytestmark = pytest.mark.slow
SETTINGS = Path(__file__).parents[2] / "docs" / "site"
DOWNLOAD = {"Download this notebook": "../../course/tutorials/one.ipynb"}
PUBLIC = {
    "Open in Colab": "https://colab.research.google.com/github/some-one/course"
    "/blob/gh-pages/colab/tutorials/one.ipynb",
    "Open in Binder": "https://mybinder.org/v2/gh/some-one/course"
    "/HEAD?urlpath=lab%2Ftree%2Fmy-course%2Ftutorials%2Fone.ipynb",
}


@pytest.mark.parametrize(
    ("setting", "buttons"), [(None, DOWNLOAD), ("some-one/course", DOWNLOAD | PUBLIC)]
)
def test_colab_and_binder_need_a_public_address(setting, buttons, tmp_path, monkeypatch):
    monkeypatch.delenv(address.SETTING, raising=False)
    if setting:
        monkeypatch.setenv(address.SETTING, setting)
    source, site = tmp_path / "source", tmp_path / "site"
    (source / "notebooks/tutorials").mkdir(parents=True)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# A lesson")])
    nbformat.write(notebook, source / "notebooks/tutorials/one.ipynb")
    contents = "# A course\n\n```{toctree}\nnotebooks/tutorials/one\n```"
    (source / "index.md").write_text(contents, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "sphinx", "-q", "-c", SETTINGS, source, site], check=True)

    page = BeautifulSoup((site / "notebooks/tutorials/one.html").read_bytes(), "html.parser")
    assert {link.text: link["href"] for link in page.select("p.download a")} == buttons
    assert ("colab" in str(page).lower()) == ("binder" in str(page).lower()) == bool(setting)
