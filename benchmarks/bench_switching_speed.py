"""What SwitchingModel costs, beside LWPR and boosted trees, and as the pieces multiply."""

import time

import numpy as np
from bench_switching_accuracy import boosted_trees
from harness import figure, table, time_calls
from threadpoolctl import threadpool_limits

from lwsw_ros import LWPR, SwitchingModel
from lwsw_ros.sim.pieces import RandomPieces

SAMPLES_PER_PIECE = 300


def seconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def per_query(model, queries):
    """Microseconds."""
    return min(seconds(model.predict, queries) for _ in range(3)) / len(queries) * 1e6


def against_peers():
    function = RandomPieces(10)
    x, y = function.sample(10_000)
    queries, _ = function.sample(10_000)
    models = {
        "SwitchingModel": SwitchingModel(10, 1),
        "LWPR": LWPR(10, 1, threads=1),
        "Boosted trees, 400 rounds": boosted_trees(),
    }
    with threadpool_limits(1):
        return [
            [
                name,
                min(seconds(model.fit, x, y.ravel()) for _ in range(3)),
                per_query(model, queries),
            ]
            for name, model in models.items()
        ]


def with_pieces(pieces):
    function = RandomPieces(2, pieces)

    def stream(per_piece):
        parts = [function.sample(per_piece * 10, noise=0.02) for _ in range(pieces // 10)]
        return [np.vstack(columns) for columns in zip(*parts, strict=True)]

    model = SwitchingModel(2, 1)
    x, y = stream(SAMPLES_PER_PIECE)
    learning = seconds(model.update, x, y) / len(x) * 1e6
    x, y = stream(SAMPLES_PER_PIECE)
    later = seconds(model.update, x, y) / len(x) * 1e6
    x, y = function.sample(20_000, noise=0.02)
    error = np.abs(model.predict(x) - function(x)).mean()
    calls = time_calls(lambda row: model.update(x[row], y[row]), len(x))
    tails = f"{calls} / {figure(calls.worst)}"
    return [pieces, model.n_models[0], error, learning, later, tails, per_query(model, x)]


def report() -> str:
    growth = [
        "Pieces",
        "Models",
        "Mean absolute error",
        f"µs a sample, first {SAMPLES_PER_PIECE} per piece",
        f"µs a sample, next {SAMPLES_PER_PIECE}",
        "µs a single `update`: median / 99% / worst",
        "µs a prediction",
    ]
    return f"""## SwitchingModel: speed

One thread each; 10-D, 10 pieces, 10,000 points.
Predictions are timed in a batch. The targets are to predict no slower than LWPR, and to fit quicker
than scikit-learn's `HistGradientBoostingRegressor`.

{table(["Model", "`fit`, s", "µs a prediction"], against_peers())}

Online in 2-D, with noise of deviation 0.02, as the pieces multiply. A sample's cost should grow
far more slowly than the number of models. The slowest calls are those that review a piece.

{table(growth, [with_pieces(pieces) for pieces in (10, 100, 1000)])}
"""
