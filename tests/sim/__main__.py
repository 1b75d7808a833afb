"""The long runs: `python -m tests.sim --games 20000`, and `--evenings 20000`."""

import argparse
import gc
import sys
import time
from collections import Counter
from functools import partial
from multiprocessing import Pool

from tests.sim.run import attempt, simulate, simulate_evening


def main():
    parser = argparse.ArgumentParser(description="Simulates games and checks the promises.")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--evenings", type=int, help="whole evenings, in place of single games")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=None, help="default: one for each core")
    options = parser.parse_args()
    what, simulation = ("evenings", simulate_evening) if options.evenings else ("games", simulate)
    seeds = range(options.first, options.first + (options.evenings or options.games))
    tally, started = Counter(broken=0), time.monotonic()
    # A run makes many small objects, and drops them all at its end.
    with Pool(options.jobs, gc.set_threshold, (200_000,)) as pool:
        for done, result in enumerate(
            pool.imap_unordered(partial(attempt, simulation), seeds, chunksize=10), 1
        ):
            tally.update(result)
            if done % 1000 == 0:
                print(
                    f"{done} {what} so far: {dict(sorted(tally.items()))}",
                    file=sys.stderr,
                    flush=True,
                )
    for name, count in sorted(tally.items()):
        print(f"{count:8} {name}")
    print(f"{len(seeds)} {what} in {time.monotonic() - started:.0f} s, {tally['broken']} broken")
    return 1 if tally["broken"] else 0


if __name__ == "__main__":
    sys.exit(main())
