import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest

import carom


@pytest.mark.parametrize("system", ["billiard", "forces", "spheres", "tree"])
def test_example_makes_its_picture(system, root):
    runpy.run_path(root / f"examples/python/{system}.py")
    assert next(Path().glob(f"{system}.*")).stat().st_size > 1000


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_of_the_manual_runs(page, root):
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.S)
    assert blocks
    exec("\n".join(blocks), {})


def test_commands_of_the_readme_run_in_an_empty_folder(root):
    commands = re.findall(r"^carom .* # .*", (root / "README.md").read_text(), re.M)
    assert commands
    path = os.environ | {"PATH": f"{root}/build:{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", "\n".join(commands)], env=path, check=True)


def test_the_package_has_the_version_of_the_library(root):
    assert f'\nversion = "{carom.__version__}"' in (root / "pyproject.toml").read_text()
