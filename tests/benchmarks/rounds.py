"""Takes measurements in turn, and prints their medians."""

import gc
import os
import subprocess
import time
from contextlib import contextmanager
from statistics import median


def in_turn(contenders, rounds):
    """Each contender returns a dict of figures. They alternate, so a change in the machine's speed hits all alike."""
    seen = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, measure in contenders.items():
            seen[name].append(measure())
    medians = {name: {key: median(one[key] for one in runs) for key in runs[0]} for name, runs in seen.items()}
    keys = list(dict.fromkeys(key for figures in medians.values() for key in figures))
    print(f"  {'':36}" + "".join(f"{key:>15}" for key in keys))
    for name, figures in medians.items():
        print(f"  {name:36}" + "".join(f"{_shown(figures[key]) if key in figures else '':>15}" for key in keys))
    return medians


def ratio(medians, key, ours, theirs):
    print(f"  {key}, {ours} / {theirs}: {medians[ours][key] / medians[theirs][key]:.2f}", flush=True)


def rate(work, seconds=2.0):
    """Units a second of this process's CPU time. `work` returns how many it did."""
    done, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        done += work()
    return done / spent


def beside(work, peer, seconds=float("inf")):
    """The rates of some work and its peer, which take turns of a tenth of a second, and the first to the second.

    `work` yields how many units it did, until it ends or has had its seconds. `peer` returns how many.
    """
    done = spent = peer_done = peer_spent = 0
    while spent < seconds:
        began, before = time.process_time(), done
        for units in work:
            done += units
            if time.process_time() - began >= 0.1:
                break
        if done == before:
            break
        spent += time.process_time() - began
        began = time.process_time()
        while time.process_time() - began < 0.1:
            peer_done += peer()
        peer_spent += time.process_time() - began
    ours, theirs = done / spent, peer_done / peer_spent
    return {"per_s": ours, "peer_per_s": theirs, "ratio": ours / theirs}


def run_timed(command, times=1):
    """The median time of a whole process."""

    def once():
        began = time.perf_counter()
        ran = subprocess.run(list(map(os.fspath, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert ran.returncode == 0, ran.stderr.decode()
        return 1000 * (time.perf_counter() - began)

    return {"ms": median(once() for _ in range(times))}


def _shown(figure):
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:#.3g}"


@contextmanager
def without_collecting():
    """For a process that stands in for many clients. A search for its garbage would stop them all at once."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
