"""Run Hillock from this checkout, with the settings in config.py."""

import config
from hillock.cli import main

if __name__ == "__main__":
    raise SystemExit(main(config=vars(config)))
