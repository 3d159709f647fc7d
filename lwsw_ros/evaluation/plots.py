"""The report's pictures, as PNG. They hold no text of the user's: names go in the page."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lwsw_ros.evaluation.runs import Outcome
from lwsw_ros.evaluation.scores import Trace
from lwsw_ros.models.base import Floats

_MEASURED, _PREDICTED, _RESIDUAL = "#333333", "#0072b2", "#d55e00"
_WIDTH = 11.0
_TIME = "seconds of data"


def _png(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def _keep_to(axes: Any, *values: Floats) -> None:
    """A wide deviation band must not squash the lines."""
    low, high = min(v.min() for v in values), max(v.max() for v in values)
    if high > low:
        axes.set_ylim(low - 0.2 * (high - low), high + 0.2 * (high - low))


def joint_picture(trace: Trace, joint: int) -> bytes:
    """Torque, residual and regime against time, and torque against velocity."""
    t = trace.seconds
    measured, predicted = trace.measured[:, joint], trace.predicted[:, joint]
    residual = measured - predicted
    # An infinite deviation should fill the plot, not vanish from it.
    band = np.minimum(2 * trace.std[:, joint], 10 * np.ptp([measured, predicted]))
    figure = Figure((_WIDTH, 4.0))
    margins = {"left": 0.07, "right": 0.99, "top": 0.92, "bottom": 0.12, "wspace": 0.2}
    grid = figure.add_gridspec(3, 2, width_ratios=[2.6, 1], height_ratios=[7, 3, 0.8], **margins)
    torque, errors, regimes = (figure.add_subplot(grid[row, 0]) for row in range(3))
    shade: dict[str, Any] = {"color": _PREDICTED, "alpha": 0.2, "linewidth": 0}

    torque.plot(t, measured, color=_MEASURED, linewidth=1, label="measured")
    torque.plot(t, predicted, color=_PREDICTED, linewidth=1, label="predicted")
    torque.fill_between(t, predicted - band, predicted + band, label="± 2 std", **shade)
    torque.legend(ncol=3, loc="lower left", bbox_to_anchor=(0, 0.97), frameon=False)
    torque.set_ylabel("torque")
    _keep_to(torque, measured, predicted)

    errors.fill_between(t, -band, band, **shade)
    errors.plot(t, residual, color=_RESIDUAL, linewidth=0.8)
    errors.set_ylabel("residual")
    _keep_to(errors, residual, -residual)

    span = (t[0], max(t[-1], t[0] + 1e-3))
    colours: dict[str, Any] = {
        "cmap": "tab10",
        "vmin": -0.5,
        "vmax": 9.5,
        "interpolation": "nearest",
    }
    regimes.imshow(
        trace.regime[None, :, joint] % 10, aspect="auto", extent=(*span, 0, 1), **colours
    )
    regimes.set(yticks=[0.5], yticklabels=["regime"], xlabel=_TIME)
    for axes in (torque, errors):
        axes.set_xlim(span)
        axes.tick_params(labelbottom=False)

    against = figure.add_subplot(grid[:, 1])
    for values, colour in ((measured, _MEASURED), (predicted, _PREDICTED)):
        against.plot(trace.velocity[:, joint], values, ".", color=colour, markersize=2, alpha=0.5)
    against.locator_params(axis="x", nbins=4)
    against.set(xlabel="velocity (rad/s or m/s)", ylabel="torque")
    return _png(figure)


def overview_picture(outcome: Outcome) -> bytes:
    """Trust against time, and the learning curve."""
    figure = Figure((_WIDTH, 2.9))
    figure.subplots_adjust(left=0.07, right=0.99, top=0.9, bottom=0.17, wspace=0.2)
    trust, learning = figure.subplots(1, 2)
    trust.plot(outcome.trace.seconds, outcome.trace.trust, color=_PREDICTED, linewidth=1)
    trust.set(title="Trust", xlabel=_TIME, ylabel="0: a guess, 1: familiar", ylim=(-0.03, 1.03))

    learning.set(title="Learning curve", xlabel="seconds learnt", ylabel="nMSE on the next block")
    spread = np.array([score.spread for score in outcome.scores])
    if len(outcome.curve) and spread.any():
        seconds = outcome.curve[:, 0]
        error = (outcome.curve[:, 1:][:, spread > 0] / spread[spread > 0] ** 2).mean(axis=1)
        error = np.maximum(error, 1e-12)
        reach = max(2, len(error) // 20)
        trend = [np.median(error[max(0, i - reach) : i + reach + 1]) for i in range(len(error))]
        learning.semilogy(seconds, error, ".", color=_PREDICTED, alpha=0.4)
        learning.semilogy(seconds, trend, color=_PREDICTED)
    return _png(figure)
