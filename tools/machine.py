"""Say why Hillock cannot be installed on this machine, which pip would only hint at.

This runs before anything is installed, so it uses only the standard library. It must also start on
Python 3.6 in order to turn it away, which is why some annotations are quoted.
"""

import platform
import re
import sys
from typing import NamedTuple

# The onnxruntime in requirements.txt has no source release, so its wheels set these bounds.
PYTHONS = ((3, 11), (3, 14))
MACOS = (14, 0)
GLIBC = (2, 28)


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
    lacking = "Hillock needs ONNX Runtime, which has no build for"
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


def _numbers(version: str) -> "tuple[int, ...]":
    return (*map(int, re.findall(r"\d+", version)), 0)[:2]


def _dotted(numbers: "tuple[int, ...]") -> str:
    return ".".join(map(str, numbers))


if __name__ == "__main__":
    sys.exit(obstacle(Machine.this()) or None)
