"""`python -m hillock` is the `hillock` command."""

from hillock.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
