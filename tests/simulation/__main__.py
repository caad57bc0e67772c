"""`python -m tests.simulation --seed S --steps N --runs R`."""

import argparse
import sys
from collections import Counter

from tests.simulation.checker import Broken
from tests.simulation.world import simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation")
    parser.add_argument("--seed", type=int, default=1, help="of the first run; the others count up from it")
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print everything that happens")
    args = parser.parse_args()
    totals, failures = Counter(), 0
    for seed in range(args.seed, args.seed + args.runs):
        try:
            history, counts = simulate(seed, args.steps, print if args.verbose else lambda words: None)
        except Broken as fault:
            failures += 1
            print(f"Seed {seed} FAILED: {fault}\n", flush=True)
        else:
            totals += counts
            print(f"Seed {seed} passed, with the history {history[:16]}", flush=True)
    for name, count in sorted(totals.items()):
        print(f"{name:<24}{count:>10,}")
    sys.exit(f"{failures} of {args.runs} runs failed" if failures else 0)


if __name__ == "__main__":
    main()
