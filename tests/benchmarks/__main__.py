"""The benchmark command: `python -m tests.benchmarks [NAME...]`. Run it on an idle machine."""

import argparse
import importlib
import os
import platform

NAMES = (
    "bids",
    "slow_links",
    "parts",
    "records",
    "auditing",
    "replaying",
    "growth",
    "evenings",
    "books",
    "startup",
    "resources",
    "sizes",
)
NAMES += ("recovery", "join", "junk", "bidders", "endgames", "learner", "collectors", "house_rules")


def main():
    parser = argparse.ArgumentParser(description="Measures Undercup against its targets.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    chosen = parser.parse_args().names or NAMES
    if unknown := set(chosen) - set(NAMES):
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, ", end="")
    print(f"Python {platform.python_version()}")
    for name in chosen:
        print(f"\n== {name}", flush=True)
        print("\n".join(importlib.import_module(f"tests.benchmarks.{name}").measure()), flush=True)


if __name__ == "__main__":
    main()
