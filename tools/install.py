"""The Makefile's installer: say why a machine will not do, and keep CUDA out unless it is wanted.

This runs before anything is installed, so it uses only the standard library. It must also start on
Python 3.6 in order to turn it away, which is why some annotations are quoted.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# The torch in requirements.txt has no source release, so its wheels set these bounds.
PYTHONS = ((3, 11), (3, 14))
MACOS = (14, 0)
GLIBC = (2, 28)

CPU_INDEX = "https://download.pytorch.org/whl/cpu"
_CUDA_SIZE = "about 2.7 GB"
_LOOK_SECONDS = 15  # pip's own timeout does not cover the look-up of a name
_PIP = (sys.executable, "-m", "pip")


class Machine(NamedTuple):
    python: str
    system: str
    processor: str
    release: str  # of macOS or of glibc; empty with another C library

    @classmethod
    def this(cls) -> "Machine":
        library, version = platform.libc_ver()
        release = platform.mac_ver()[0] or (version if library == "glibc" else "")
        processor = platform.machine() if sys.maxsize > 2**32 else "32-bit"
        return cls(platform.python_version(), platform.system(), processor, release)


def obstacle(machine: Machine) -> str:
    """Why Hillock cannot be installed on a machine, or nothing if it can."""
    python, system, processor, release = machine
    lacking = "Hillock needs PyTorch, which has no build for"
    if (system, processor) == ("Darwin", "x86_64"):
        return f"{lacking} Intel Macs. On Apple silicon, name an arm64 Python: make run PYTHON=PATH"
    if system not in ("Linux", "Darwin") or processor not in ("x86_64", "aarch64", "arm64"):
        return f"`make` cannot install Hillock on {system} ({processor}). See Install in README.md."
    if system == "Darwin" and _numbers(release) < MACOS:
        return f"{lacking} macOS {release}. Upgrade to macOS {MACOS[0]} or later."
    if system == "Linux" and _numbers(release) < GLIBC:
        found = f"glibc {release}" if release else "a Linux without glibc, such as Alpine"
        return f"{lacking} {found}. Use a system or container with glibc {_dotted(GLIBC)} or later."
    oldest, newest = PYTHONS
    if not oldest <= _numbers(python) <= newest:
        why = (
            f"{lacking} Python {python}"
            if _numbers(python) > newest
            else f"Python {python} is too old"
        )
        return (
            f"{why}. Name a Python from {_dotted(oldest)} to {_dotted(newest)}: "
            f"make run PYTHON=python{_dotted(newest)}"
        )
    return ""


def install(requirements: str, cuda: bool) -> None:
    """Install a requirements file and the checkout, into the environment that runs this."""
    pins = Path("requirements.txt").read_text(encoding="utf-8")
    version = re.findall(r"^torch==([\w.]+)", pins, re.M)[0]
    wanted = ["--requirement", requirements, "--editable", "."]
    if cuda:
        if platform.system() != "Linux":
            sys.exit("PyTorch has no CUDA build for this system. Use `make run`.")
        _say(f"PyTorch's CUDA build is {_CUDA_SIZE} to download.")
        wanted.append(f"torch==={version}")  # with "==", an installed CPU build would do
    elif platform.system() == "Linux":  # elsewhere PyPI's build has no CUDA
        _prefer_cpu(f"{version}+cpu")
    _pip_install(*wanted)


def _prefer_cpu(build: str) -> None:
    """Install torch's CPU build, which then satisfies the pin. A CUDA build in place is kept."""
    from importlib import metadata

    installed = [found.version for found in metadata.distributions(name="torch")]
    if installed and (installed[0] == build or not installed[0].endswith("+cpu")):
        return
    index = os.environ.get("TORCH_INDEX") or CPU_INDEX
    # Where pip's own sources have the build, as behind a mirror, no other host is called.
    for source in ([], ["--index-url", index]):
        if _offers(build, *source):
            _pip_install("--no-deps", *source, f"torch=={build}")  # the rest comes pinned
            return
    _say(
        f"Warning: PyTorch's CPU build cannot be had from {index}.\n"
        f"Installing the CUDA build instead. It also runs without a GPU, but is {_CUDA_SIZE} to "
        "download.\nTo avoid that, press Ctrl-C and name a mirror: make run TORCH_INDEX=URL"
    )


def _offers(build: str, *source: str) -> bool:
    """Whether a source has the build for this machine. Asking pip keeps its proxy and its CAs."""
    command = [*_PIP, "index", "versions", "torch", "--retries", "0", "--timeout", "5", *source]
    try:
        listed = subprocess.run(command, capture_output=True, timeout=_LOOK_SECONDS).stdout
    except subprocess.TimeoutExpired:
        return False
    return build in re.split(r"[\s,]+", listed.decode(errors="replace"))


def _pip_install(*arguments: str) -> None:
    # Standard output is kept for the command that `make run` goes on to run.
    status = subprocess.call([*_PIP, "install", *arguments], stdout=sys.stderr)
    if status:
        sys.exit(status)


def _numbers(version: str) -> "tuple[int, ...]":
    return (*map(int, re.findall(r"\d+", version)), 0)[:2]


def _dotted(numbers: "tuple[int, ...]") -> str:
    return ".".join(map(str, numbers))


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requirements", nargs="?", help="without it, only check this machine")
    parser.add_argument("--cuda", action="store_true", help="take PyTorch's CUDA build")
    arguments = parser.parse_args()
    if arguments.requirements:
        _say(f"Installing {arguments.requirements}. The first time, this takes a few minutes.")
        install(arguments.requirements, arguments.cuda)
    elif obstacle(Machine.this()):
        sys.exit(obstacle(Machine.this()))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
