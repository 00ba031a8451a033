"""python -m benchmarks [--tasks FOLDER] [SUITE ...]"""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.tasks import Tasks


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Time widthwise beside its peers."
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(names)}; default all")
    parser.add_argument("--tasks", type=Path, help="a folder of task files; default built-in data")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(names):
        parser.error(f"no suite named {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
    if options.tasks and not any(options.tasks.glob("*.npz")):
        parser.error(f"{options.tasks} holds no .npz task")
    for name in options.suites or names:
        for table in import_module(f"{suites.__name__}.{name}").run(Tasks(options.tasks)):
            print(table, flush=True)


if __name__ == "__main__":  # Worker processes import this module too.
    main()
