import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml

from bioenergy_utils.course.colab import FILE_LIBRARIES

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "bioenergy_utils"


def test_conda_and_pip_install_the_same_things():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))["dependencies"]
    pip = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    python, *libraries = [entry for entry in conda if isinstance(entry, str)]
    libraries += [entry for entry in conda[-1]["pip"] if not entry.startswith("--")]
    assert re.fullmatch(r"python=3\.1[1-4]", python), "Binder needs a version that it supports"
    assert {each.replace("-base", "").replace("_", "-") for each in libraries} == {*pip, "pip"}


def test_colab_gets_the_same_lower_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    bounded = {entry for entry in FILE_LIBRARIES if ">=" in entry}
    assert bounded and bounded <= set(project["dependencies"])


def test_every_imported_library_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {re.split("[<>=]", entry)[0] for entry in project["dependencies"]}
    declared |= set(project["optional-dependencies"])  # an extra is named after its library
    imported = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    for module in imported - sys.stdlib_module_names:
        names = {name.lower().replace("_", "-") for name in providers.get(module, [module])}
        assert names & declared, module


def test_constraints_hold_versions_and_no_addresses():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    assert all(re.fullmatch(r"#.*|[\w-]+[=<]=?[\d.]+", line) for line in lines)


def test_only_teaching_imports_the_drawing_libraries():
    names = [
        path.stem for path in PACKAGE.iterdir() if path.stem[0] != "_" and path.stem != "teaching"
    ]
    script = (
        f"import sys, {', '.join(f'bioenergy_utils.{name}' for name in names)};"
        "print(sorted({'matplotlib', 'ipywidgets', 'IPython'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_no_private_scikit_learn_module_is_used():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("sklearn"):
                assert "._" not in node.module, path
