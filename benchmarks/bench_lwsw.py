"""LWSW beside its two parents, where each of them is at home and where neither is."""

import time

import numpy as np
from harness import table
from lwpr_problems import cross
from switching_plots import GRID, plot_surfaces

from lwsw_ros import LWPR, LWSW, SwitchingModel
from lwsw_ros.sim.pieces import RandomPieces

MODELS = (LWPR, SwitchingModel, LWSW)


def pieces(n_in, count, curved):
    def problem(seed):
        function = RandomPieces(n_in, 6, seed, 0.5) if curved else RandomPieces(n_in, 10, seed)
        x, y = function.sample(count, noise=0.05 if curved else 0.1)
        queries, _ = function.sample(10_000)
        return x, y, queries, function(queries)

    return problem


def crossed(count):
    def problem(seed):
        x, y, _ = cross(count, seed=seed)
        queries, _, truth = cross(10_000, seed=1000 + seed)
        return x, y, queries, truth

    return problem


# The problem, how it is learnt, the number of trials, and the target for LWSW's ratio.
CASES = {
    "Curved pieces, 2-D, 20,000 points": (pieces(2, 20_000, True), "fit", 10, "≤ 0.5"),
    "The same, one pass of `update`": (pieces(2, 20_000, True), "update", 5, ""),
    "Curved pieces, 5-D, 20,000": (pieces(5, 20_000, True), "fit", 3, ""),
    "Cross, 500": (crossed(500), "fit", 10, "≤ 1.2"),
    "Cross, 2,000": (crossed(2000), "fit", 5, "≤ 1.2"),
    "Cross, 10,000": (crossed(10_000), "fit", 3, "≤ 1.2"),
    "Straight pieces, 2-D, 1,000": (pieces(2, 1000, False), "fit", 10, "≤ 1.2"),
    "Straight pieces, 5-D, 10,000": (pieces(5, 10_000, False), "fit", 5, "≤ 1.2"),
    "Straight pieces, 10-D, 10,000": (pieces(10, 10_000, False), "fit", 5, "≤ 1.2"),
}


def trial(problem, method):
    """Each model's error, and the seconds of processor time that the last one took to learn."""
    x, y, queries, truth = problem
    errors = []
    for kind in MODELS:
        model = kind(x.shape[1], 1)
        start = time.process_time()
        getattr(model, method)(x, y)
        seconds = time.process_time() - start
        errors.append(np.abs(model.predict(queries) - truth).mean())
    return [*errors, seconds]


def plot_errors():
    function = RandomPieces(2, 6, 0, 0.5)
    x, y = function.sample(20_000, noise=0.05)
    errors = {kind.__name__: kind(2, 1).fit(x, y).predict(GRID) - function(GRID) for kind in MODELS}
    plot_surfaces(errors, "lwsw_errors.png", vmin=-0.05, vmax=0.05, cmap="RdBu")


def report() -> str:
    plot_errors()
    rows = []
    for name, (problem, method, trials, target) in CASES.items():
        *errors, seconds = np.mean([trial(problem(s), method) for s in range(trials)], axis=0)
        rows.append([name, trials, *errors, errors[2] / min(errors[:2]), target, seconds])
    names = [kind.__name__ for kind in MODELS]
    header = ["Function", "Trials", *names, "LWSW over the better parent", "Target", "LWSW, s"]
    return f"""## LWSW and its parents

Mean absolute error from the noise-free function on 10,000 fresh
points, with defaults. Curved pieces are 6 of the switching paper's linear ones, each plus
0.5 sin(f·x), under noise of deviation 0.05; the other functions have 0.1. The last column is the
processor time to learn.

{table(header, rows)}
"""
