"""LWPR on the cross function of its paper, and with no parameters on raw robot data."""

import matplotlib.pyplot as plt
import numpy as np
from harness import IMAGES, table
from lwpr_problems import cross, sarcos
from matplotlib.patches import Ellipse

from lwsw_ros import LWPR

SAMPLES = 100_000
BY_HAND = {
    "init_D": 30,
    "init_alpha": 250,
    "w_gen": 0.2,
    "meta": True,
    "penalty": 1e-7,
    "add_threshold": 0.9,
}


def score(predicted, truth, variance):
    return float(np.mean((predicted - truth) ** 2 / variance))


def plot_fields(model):
    figure, (left, right) = plt.subplots(1, 2, figsize=(7, 3.5), layout="constrained")
    grid = np.stack(np.meshgrid(*2 * [np.linspace(-1, 1, 120)]), axis=-1)
    left.contourf(
        *grid.transpose(2, 0, 1), model.predict(grid.reshape(-1, 2)).reshape(120, 120), 12
    )
    for field in model.fields():
        width, height = 2 / np.sqrt(np.diag(field.D))
        right.add_patch(Ellipse(field.center, width, height, fill=False, linewidth=0.6))
    left.set(title="Learnt function", aspect=1)
    right.set(title="Fields, to one standard deviation", aspect=1, xlim=(-1, 1), ylim=(-1, 1))
    IMAGES.mkdir(exist_ok=True)
    figure.savefig(IMAGES / "lwpr_cross.png", dpi=80)


def cross_row(n_in):
    X, Y, _ = cross(SAMPLES, n_in)
    Q, _, truth = cross(5000, n_in, seed=2)
    cells = [n_in]
    for parameters in (BY_HAND, {}):
        model = LWPR(n_in, 1, **parameters)
        model.update(X, Y)
        cells += [score(model.predict(Q), truth, truth.var()), model.n_models[0]]
        if n_in == 2 and parameters:
            plot_fields(model)
    return cells


def sarcos_rows():
    X, Y, n = sarcos()
    A = np.c_[X, np.ones(len(X))]
    linear = A[n:] @ np.linalg.lstsq(A[:n], Y[:n], rcond=None)[0]
    yield ["Linear regression", score(linear, Y[n:], Y.var(axis=0)), "", ""]
    for method in ("update", "fit"):
        models = [LWPR(21, 7), LWPR(21, 7)]
        getattr(models[0], method)(X[:n], Y[:n])
        getattr(models[1], method)(np.degrees(X[:n]), Y[:n])
        radians, degrees = models[0].predict(X[n:]), models[1].predict(np.degrees(X[n:]))
        gap = f"{np.abs((degrees - radians) / Y.std(axis=0)).max():.0e}"
        error = score(radians, Y[n:], Y.var(axis=0))
        yield [f"`LWPR(21, 7).{method}`", error, sum(models[0].n_models), gap]


def report() -> str:
    arm = table(["Learner", "nMSE", "Fields", "Degrees against radians"], sarcos_rows())
    header = ["Inputs", "nMSE, by hand", "Fields", "nMSE, no parameters", "Fields"]
    by_hand = ", ".join(f"`{name}={value}`" for name, value in BY_HAND.items())
    return f"""## LWPR: accuracy

The cross function of Vijayakumar, D'Souza and Schaal (2005): one pass over {SAMPLES:,} samples with
noise of 0.1, scored on 5,000 others without noise. With 10 inputs the plane is rotated into ten
dimensions; with 20, ten inputs of pure noise (0.05) are added. nMSE is the mean squared error over
the target's variance. "By hand" is {by_hand}.

{table(header, map(cross_row, [2, 10, 20]))}

![The cross function as learnt from two inputs, and the fields](images/lwpr_cross.png)

SARCOS's raw training rows, in time order, with no parameters; scored on the last fifth of the
table. The target is to beat linear regression. The last column is the largest change in a
prediction, in standard deviations of that torque, when all inputs are given in degrees.

{arm}
"""
