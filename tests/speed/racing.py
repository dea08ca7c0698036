"""Timing contenders in turn, and the table of their ratios."""

import time
from statistics import geometric_mean

import numpy as np

SECONDS_A_CASE = 1.5


def race(calls, wait):
    """Each contender's best time in milliseconds."""
    best, deadline, rounds = dict.fromkeys(calls, np.inf), time.monotonic() + SECONDS_A_CASE, 0
    while rounds < 3 or time.monotonic() < deadline:
        rounds += 1
        for name, call in calls.items():
            for _ in range(1 if rounds > 1 and best[name] > 50 else 10 if rounds > 1 else 1):
                start = time.perf_counter()
                call()
                wait()
                best[name] = min(best[name], 1000 * (time.perf_counter() - start))
    return best


def table(groups, wait=lambda: None):
    """A group lists `(case, *sizes)`; a case returns a label, our call and the peers' by name."""
    print("| Case | pcbench ms | Fastest peer | Peer ms | Speed-up |\n|---|--:|---|--:|--:|")
    for group, cases in groups.items():
        ratios = []
        for case, *sizes in cases:
            label, ours, peers = case(*sizes)
            times = race({"ours": ours, **peers}, wait)
            own, peer = times.pop("ours"), min(times, key=times.get)
            ratios.append(times[peer] / own)
            print(f"| {label} | {own:.3g} | {peer} | {times[peer]:.4g} | {ratios[-1]:.1f}× |")
        mean = geometric_mean(ratios)
        print(f"| **{group.capitalize()}, geometric mean** | | | | **{mean:.1f}×** |")
