"""The Makefile's installer, with pip's part played by a script."""

import re
import subprocess
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest

from tools import install
from tools.install import CPU_INDEX, Machine, obstacle

ROOT = Path(__file__).parents[1]
[PIN] = re.findall(r"^torch==(.+)", (ROOT / "requirements.txt").read_text(), re.M)
CPU = f"{PIN}+cpu"
REST = "--requirement requirements.txt --editable ."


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
def test_a_machine_without_a_build_of_torch_is_told_why(machine, reason):
    assert re.search(reason, obstacle(Machine(*machine)))


@pytest.fixture
def pip(monkeypatch):
    """`sources` maps an index, or None for pip's own, to its versions. Any other index hangs."""
    pip = SimpleNamespace(sources={None: PIN}, installed=[], asked=[], ran=[], status=0)

    def look(command, *, timeout, **_):
        index = command[-1] if "--index-url" in command else None
        pip.asked.append(index)
        if index not in pip.sources:
            raise subprocess.TimeoutExpired(command, timeout)
        return SimpleNamespace(stdout=f"Available versions: {pip.sources[index]}, 1.0\n".encode())

    def call(command, **_):
        pip.ran.append(" ".join(command[command.index("install") + 1 :]))
        return pip.status

    monkeypatch.chdir(ROOT)
    monkeypatch.delenv("TORCH_INDEX", raising=False)
    monkeypatch.setattr(subprocess, "run", look)
    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(install.platform, "system", lambda: "Linux")
    monkeypatch.setattr(
        metadata, "distributions", lambda name: [SimpleNamespace(version=v) for v in pip.installed]
    )
    return pip


@pytest.mark.parametrize("installed", [[], ["1.0+cpu"]])
def test_only_torch_comes_from_pytorchs_index(pip, installed):
    pip.sources[CPU_INDEX], pip.installed = CPU, installed
    install.install("requirements.txt", cuda=False)
    assert pip.ran == [f"--no-deps --index-url {CPU_INDEX} torch=={CPU}", REST]


def test_no_other_host_is_called_where_pip_has_the_cpu_build(pip):
    pip.sources[None] = CPU
    install.install("requirements.txt", cuda=False)
    assert (pip.asked, pip.ran) == ([None], [f"--no-deps torch=={CPU}", REST])


def test_an_index_out_of_reach_gives_a_warning_with_the_size(pip, capsys):
    install.install("requirements.txt", cuda=False)
    assert pip.ran == [REST]
    assert re.search(r"Warning.* GB", capsys.readouterr().err, re.S)


def test_a_failed_download_stops_and_does_not_fall_back_to_cuda(pip):
    pip.sources[CPU_INDEX], pip.status = CPU, 1
    with pytest.raises(SystemExit):
        install.install("requirements.txt", cuda=False)
    assert REST not in pip.ran


@pytest.mark.parametrize("installed", [CPU, PIN])
def test_the_build_in_place_is_kept_until_cuda_is_asked_for(pip, installed):
    pip.installed = [installed]
    install.install("requirements.txt", cuda=False)
    install.install("requirements.txt", cuda=True)
    assert (pip.asked, pip.ran) == ([], [REST, f"{REST} torch==={PIN}"])
