"""The report's pictures, as PNG. They hold no text of the user's: names go in the page."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lwsw_ros.evaluation.runs import Outcome
from lwsw_ros.evaluation.traces import STRETCH_SECONDS, Stretch, Trace
from lwsw_ros.models.base import Floats

_MEASURED, _PREDICTED, _RESIDUAL = "#333333", "#0072b2", "#d55e00"
_WIDTH = 11.0
_TIME = "seconds of data"
_SHADE: dict[str, Any] = {"color": _PREDICTED, "alpha": 0.2, "linewidth": 0}
_DOTS: dict[str, Any] = {"linestyle": "", "marker": ".", "markersize": 2}
_BAND_POINTS = 500


def _is_long(trace: Trace) -> bool:
    """Whether lines through it would merge into a block, which also takes much memory to draw."""
    return bool(trace.seconds[-1] - trace.seconds[0] > 2 * STRETCH_SECONDS)


def _png(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    figure.clear()
    return picture.getvalue()


def _keep_to(axes: Any, *values: Floats) -> None:
    """A wide deviation band must not squash the lines."""
    low, high = min(v.min() for v in values), max(v.max() for v in values)
    if high > low:
        axes.set_ylim(low - 0.2 * (high - low), high + 0.2 * (high - low))


def _band(stretch: Stretch) -> Floats:
    """An infinite deviation should fill the plot, not vanish from it."""
    return np.minimum(2 * stretch.std, 10 * np.ptp([stretch.measured, stretch.predicted]))


def _span(seconds: Floats) -> tuple[float, float]:
    return seconds[0], max(seconds[-1], seconds[0] + 1e-3)


def _draw_torque(axes: Any, stretch: Stretch) -> None:
    t, measured, predicted, _ = stretch
    band = _band(stretch)
    axes.plot(t, measured, color=_MEASURED, linewidth=1, label="measured")
    axes.plot(t, predicted, color=_PREDICTED, linewidth=1, label="predicted")
    axes.fill_between(t, predicted - band, predicted + band, label="± 2 std", **_SHADE)
    axes.legend(ncol=3, loc="lower left", bbox_to_anchor=(0, 0.97), frameon=False)
    axes.set(ylabel="torque", xlim=_span(t))
    _keep_to(axes, measured, predicted)


def _draw_residual(axes: Any, stretch: Stretch, dotted: bool) -> None:
    t, band, residual = stretch.seconds, _band(stretch), stretch.measured - stretch.predicted
    axes.plot(t, residual, color=_RESIDUAL, linewidth=0.8, **_DOTS if dotted else {})
    if dotted:
        groups = np.array_split(np.column_stack([t, band]), min(_BAND_POINTS, len(t)))
        t, band = np.array([np.median(group, axis=0) for group in groups]).T
    axes.fill_between(t, -band, band, **_SHADE)
    axes.set(ylabel="residual", xlim=_span(stretch.seconds))
    axes.tick_params(labelbottom=False)
    _keep_to(axes, residual, -residual)


def joint_picture(outcome: Outcome, joint: int) -> bytes:
    """Torque, residual and regime against time, and torque against velocity."""
    trace, long = outcome.trace, _is_long(outcome.trace)
    measured, predicted = trace.measured[:, joint], trace.predicted[:, joint]
    whole = Stretch(trace.seconds, measured, predicted, trace.std[:, joint])
    figure = Figure((_WIDTH, 4.0))
    margins = {"left": 0.07, "right": 0.99, "top": 0.92, "bottom": 0.12, "wspace": 0.2}
    heights = [7, 0.5 if long else 0, 3, 0.8]
    grid = figure.add_gridspec(
        4, 2, width_ratios=[2.6, 1], height_ratios=heights, hspace=0.15, **margins
    )
    torque, errors, regimes = (figure.add_subplot(grid[row, 0]) for row in (0, 2, 3))
    _draw_torque(torque, outcome.worst[joint] if long else whole)
    _draw_residual(errors, whole, long)
    torque.tick_params(labelbottom=long)
    if long:
        torque.set_title(f"the worst {STRETCH_SECONDS} s, marked below", loc="right", size=10)
        errors.axvspan(*torque.get_xlim(), color=_MEASURED, alpha=0.3, linewidth=1)

    span = _span(trace.seconds)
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
    style = _DOTS if _is_long(outcome.trace) else {}
    trust.plot(outcome.trace.seconds, outcome.trace.trust, color=_PREDICTED, linewidth=1, **style)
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
