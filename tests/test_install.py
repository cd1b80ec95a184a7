"""The default install is small, has no PyTorch, and works away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools import pins
from tools.machine import Machine, obstacle

ROOT = Path(__file__).parents[1]
NEEDED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


@pytest.mark.parametrize(
    ("machine", "reason"),
    [
        (("3.11.0", "Linux", "x86_64", "2.28"), "^$"),
        (("3.14.9", "Linux", "aarch64", "2.41"), "^$"),
        (("3.13.1", "Darwin", "arm64", "14"), "^$"),
        (("3.9.6", "Darwin", "arm64", "26.1"), "too old.*PYTHON="),
        (("3.15.0rc1", "Linux", "x86_64", "2.41"), "no build for Python 3.15.*PYTHON="),
        (("3.9.6", "Darwin", "x86_64", "15.1"), "Intel Macs"),
        (("3.12.1", "Darwin", "arm64", "13.7.2"), "macOS 14"),
        (("3.12.1", "Linux", "x86_64", ""), "Alpine"),
        (("3.12.1", "Linux", "x86_64", "2.9"), "glibc 2.28"),
        (("3.12.1", "Linux", "32-bit", "2.36"), "32-bit"),
        (("3.12.1", "FreeBSD", "amd64", ""), "FreeBSD"),
    ],
)
def test_a_machine_without_a_build_of_the_runtime_is_told_why(machine, reason):
    assert re.search(reason, obstacle(Machine(*machine)))


def test_the_pins_cover_the_dependencies_and_bring_no_torch():
    """If the first part fails, run `python -m tools.pins`."""
    pinned = dict(re.findall(r"^(.+)==(.+)", (ROOT / "requirements.txt").read_text(), re.M))

    for one in map(Requirement, NEEDED):
        assert pinned[canonicalize_name(one.name)] in one.specifier
    assert not re.search("torch|transformers|nvidia", " ".join([*pinned, *pins.needed(NEEDED)]))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere no build of torch has CUDA")
def test_make_takes_torch_only_for_the_tests_and_then_its_cpu_build_first():
    def planned(target):
        command = ["make", "--dry-run", "--always-make", target]
        return subprocess.check_output(command, cwd=ROOT, text=True)

    assert "torch" not in planned("run") and "requirements-dev" not in planned("run")
    assert re.search(r"torch==[\d.]+\+cpu\n.*requirements-dev.txt", planned("test"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The built wheel, beside links to just those packages that a default install brings."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "hillock", source / "hillock")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    for package in map(metadata.distribution, pins.needed(NEEDED)):
        for top in {file.parts[0] for file in package.files} - {".."}:
            if not (site / top).exists():
                (site / top).symlink_to(package.locate_file(top))
    return site


def test_the_default_install_is_under_600_mb(site):
    walk = os.walk(site, followlinks=True)
    held = sum(Path(folder, name).stat().st_size for folder, _, names in walk for name in names)

    assert 100e6 < held < 600e6


def test_the_wheel_alone_tells_ingests_a_pdf_and_answers(site, tmp_path):
    def hillock(*arguments):
        command = [sys.executable, "-S", "-m", "hillock", "--db", "m.db", "--no-llm", *arguments]
        alone = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=tmp_path, env=alone, text=True)

    hillock("tell", "Orla lives in Tarn.")
    hillock("ingest", shutil.copy(ROOT / "fixtures" / "observatory.pdf", tmp_path))
    told, read = (
        json.loads(hillock("ask", "--json", question))
        for question in ("Where does Orla live?", "Why is the dome not heated?")
    )

    assert told["answers"] == ["Tarn"]
    assert "warm air" in read["answers"][0]
