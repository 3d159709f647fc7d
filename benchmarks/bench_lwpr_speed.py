"""LWPR against the reference library, and two threads against one."""

import copy
import pickle
import time
from functools import partial

import numpy as np
from harness import figure, table, time_calls
from lwpr_problems import cross, sarcos
from reference_lwpr import Reference

from lwsw_ros import LWPR

ROUNDS = 5


def race(ours, theirs, tables, clock=time.thread_time):
    """Median microseconds a row of two contestants, which take turns on the same rows."""
    spans = []
    for rows in zip(*(np.array_split(part, ROUNDS) for part in tables), strict=True):
        for contestant in (ours, theirs):
            start = clock()
            contestant(*rows)
            spans.append((clock() - start) / len(rows[0]) * 1e6)
    return np.median(np.reshape(spans, (ROUNDS, 2)), axis=0)


def singly(method):
    def call(X, *Y):
        if Y:
            for x, y in zip(X, Y[0], strict=True):
                method(x, y)
        else:
            for x in X:
                method(x)

    return call


def against_reference(model, X, Y, calls=lambda method: method):
    """(ours, reference's) microseconds for each operation."""
    model = copy.deepcopy(model)
    with Reference(model) as reference:
        reference.jacobian(X)  # It caches slopes here, and predicts faster afterwards.
        times = {
            "predict": race(calls(model.predict), reference.predict, [X]),
            "with std": race(
                calls(partial(model.predict, return_std=True)),
                partial(reference.predict, return_std=True),
                [X],
            ),
            "Jacobian": race(calls(model.jacobian), reference.jacobian, [X]),
            "Hessian": race(calls(model.hessian), reference.hessian, [X[: len(X) // 4]]),
            "update": race(calls(model.update), reference.update, [X, Y]),
        }
        # Both did the same work only if they still agree.
        np.testing.assert_allclose(model.predict(X[-1]), reference.predict(X[-1:]), 1e-5, 1e-5)
    return times


def ratio(times, target=None):
    ours, theirs = times
    text = f"{figure(theirs / ours)}x ({figure(ours)} µs)"
    if target is None:
        return text
    return f"{text}; target {target}x{'' if theirs / ours >= target else ', **missed**'}"


def row(label, model, times, targets=()):
    wanted = dict(zip(["predict", "update"], targets, strict=False))
    return [label, sum(model.n_models), *(ratio(times[k], wanted.get(k)) for k in times)]


def two_threads(label, model, X, Y, targets=()):
    one, two = copy.deepcopy(model), copy.deepcopy(model)
    two.threads = 2
    repeated = np.tile(X, (3, 1))
    times = {
        "predict": race(two.predict, one.predict, [repeated], time.perf_counter),
        "update": race(two.update, one.update, [X, Y], time.perf_counter),
    }
    return row(label, model, times, targets)


def arm_model(X, Y, **parameters):
    scales = {"norm_in": X.std(axis=0), "norm_out": Y.std(axis=0)}
    model = LWPR(21, 7, init_D=0.25, init_alpha=1, threads=1, **scales, **parameters)
    model.update(X, Y)
    return model


def plane_model(n_in, fields):
    """A model of about that many fields over a plane through `n_in` dimensions, and more rows."""
    random = np.random.default_rng(0)
    plane = random.uniform(-1, 1, (max(4 * fields * max(n_in // 8, 1), 4000), 2))
    X = plane @ np.linalg.qr(random.standard_normal((n_in, n_in)))[0][:2]
    Y = np.sin(3 * plane[:, :1]) * plane[:, 1:] + 0.1 * random.standard_normal((len(X), 1))
    model = LWPR(n_in, 1, init_D=1.6 * fields, init_alpha=1, penalty=0, threads=1)
    model.update(X, Y)
    return model, X, Y


def tails(model, X, Y):
    model = copy.deepcopy(model)
    xs, ys = list(X), list(Y)
    predict = time_calls(lambda k: model.predict(xs[k]), len(X))
    update = time_calls(lambda k: model.update(xs[k], ys[k]), len(X))
    return f"predict {predict} µs, update {update} µs"


def report() -> str:
    X, Y, n = sarcos()
    diagonal, full = arm_model(X[:n], Y[:n]), arm_model(X[:n], Y[:n], diag_only=False)
    plane, heights, _ = cross(60000)
    small = LWPR(2, 1, init_D=50, init_alpha=250, w_gen=0.2, threads=1)
    small.update(plane[:3000], heights[:3000])
    later = X[n:], Y[n:]
    main = [
        row("21 → 7, diagonal", diagonal, against_reference(diagonal, *later, singly), (25, 15)),
        row("21 → 7, full", full, against_reference(full, *later, singly), (4, 4)),
        row(
            "Cross, batches",
            small,
            against_reference(small, plane[-10000:], heights[-10000:]),
            (4, 3),
        ),
    ]
    threads = [
        two_threads("21 → 7", diagonal, np.tile(X, (2, 1)), np.tile(Y, (2, 1)), (1.7, 1.6)),
        two_threads("Cross", small, plane, heights),
    ]
    sizes = []
    for n_in, fields in [
        (2, 10),
        (2, 10000),
        (8, 100),
        (8, 1000),
        (21, 10000),
        (100, 10),
        (100, 300),
    ]:
        model, inputs, targets = plane_model(n_in, fields)
        count = int(np.clip(2e8 / (fields * n_in**2 + 2000) / 4, 40, 2000))
        sizes.append(
            row(f"{n_in} → 1", model, against_reference(model, inputs[:count], targets[:count]))
        )
        if (n_in, fields) == (21, 10000):
            threads.append(two_threads("21 → 1", model, inputs[:2000], targets[:2000]))
    header = ["Model", "Fields", "Predict", "With deviation", "Jacobian", "Hessian", "Update"]
    field_bytes = len(pickle.dumps(diagonal)) / sum(diagonal.n_models)
    return f"""## LWPR: speed

Each cell is how many times faster than the reference library (1.2.6, one thread, `-O3
-march=native`) we are, with our time for a row. The reference gets our model as a `.bin`, with its
slopes cached, and is called from a C loop; we are called from Python. The two take {ROUNDS} turns
on the same rows, with a cutoff of 0.001, and must agree afterwards. Times are medians of CPU time.
Set `LWSW_REFERENCE_LWPR` to the path of the reference's shared library to run this.

The 21 → 7 models learnt SARCOS's training rows (`init_D=0.25`, `init_alpha=1`, divided by standard
deviations), and are timed on its test rows, one call a row.

{table(header, main)}

Single calls to the diagonal model, median / 99th percentile: {tails(diagonal, *later)}.
It saves {figure(field_bytes)} bytes a field; the reference takes 19,692.

Other sizes, in batches, on a smooth function of a plane through the inputs:

{table(header, sizes)}

Two threads against our one, in batches, by the wall clock:

{table(["Model", "Fields", "Predict", "Update"], threads)}
"""
