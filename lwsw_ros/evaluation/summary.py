"""An outcome as a table, as a verdict and as JSON."""

import math
from typing import Any

from lwsw_ros import _core
from lwsw_ros.evaluation.runs import Outcome

_POOR = 0.5
"""A normalised squared error at which a model explains half of the torque's variance."""


def mean_of(values: list[float]) -> float:
    """Over the joints whose torque varies."""
    finite = [value for value in values if math.isfinite(value)]
    return sum(finite) / len(finite) if finite else math.nan


def score_table(outcome: Outcome) -> list[list[str]]:
    """The header first."""

    def figures(*values: float) -> list[str]:
        return [f"{float(f'{v:.3g}'):g}" if math.isfinite(v) else "-" for v in values]

    scores = outcome.scores
    means = mean_of([s.nmse for s in scores]), mean_of([s.linear_nmse for s in scores])
    return [
        ["joint", "RMS error", "linear RMS", "spread", "nMSE", "linear nMSE", "within 2 std"],
        *(
            [
                s.joint,
                *figures(s.rmse, s.linear_rmse, s.spread, s.nmse, s.linear_nmse),
                f"{s.within_two_std:.0%}",
            ]
            for s in scores
        ),
        ["mean", "", "", "", *figures(*means), ""],
    ]


def verdict(outcome: Outcome) -> str:
    """Empty if there is nothing to warn of."""
    poor = [score.joint for score in outcome.scores if score.nmse > _POOR]
    if not poor:
        return ""
    cause = (
        "this motion is unlike what was learnt; record longer and more varied motion"
        if outcome.mean_trust < _core.LEAST_TRUST
        else "the motion is familiar, so look for contact, noise or a wrong torque source"
    )
    return f"poor predictions (nMSE over {_POOR}) for {', '.join(poor)}: {cause}"


def as_json(outcome: Outcome) -> dict[str, Any]:
    def number(value: float) -> float | None:
        return value if math.isfinite(value) else None

    names = ["rmse", "linear_rmse", "spread", "nmse", "linear_nmse", "within_two_std"]
    return {
        "samples": outcome.samples,
        "seconds": outcome.seconds,
        "mean_trust": outcome.mean_trust,
        "nmse": number(mean_of([score.nmse for score in outcome.scores])),
        "linear_nmse": number(mean_of([score.linear_nmse for score in outcome.scores])),
        "joints": {s.joint: {n: number(getattr(s, n)) for n in names} for s in outcome.scores},
    }
