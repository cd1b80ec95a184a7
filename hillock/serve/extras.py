"""Name the command that installs an optional extra."""

from importlib.util import find_spec

from hillock.errors import ModelError


def require(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            # By path, since the name "hillock" on PyPI belongs to another project.
            raise ModelError(
                f"This needs {module}, which is not installed. "
                f'In Hillock\'s source folder, run: pip install ".[{extra}]"'
            )
