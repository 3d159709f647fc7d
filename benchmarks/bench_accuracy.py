"""Accuracy, calibration and trust on six real robots, beside tuned linear and kernel learners."""

from itertools import product

import numpy as np
from harness import figure, table
from robot_tables import ROBOTS, Robot, trained

RIDGES = [1e-3, 1e-1, 10.0, 1e3]
LENGTHS = [2.0, 4.0, 8.0, 16.0, 32.0]
SKIPPED = range(7, 63, 7)
LAYERS = ["Rigid body, without friction", "+ features", "+ local models", "+ recent error"]


def ridge_scores(robot: Robot, length: float | None, ridge: float) -> tuple[float, float]:
    """Streaming and frozen nMSE of ridge regression: on random features, or else linear."""
    known, unknown = np.hstack(robot.train.motion), np.hstack(robot.test.motion)
    waves = np.random.default_rng(0).standard_normal((known.shape[1], 200))

    def features(inputs: np.ndarray) -> np.ndarray:
        x = (inputs - known.mean(axis=0)) / known.std(axis=0)
        if length is not None:
            x = np.hstack([np.cos(x @ waves / length), np.sin(x @ waves / length)]) / 200**0.5
        return np.column_stack([x, np.full(len(x), 10.0)])

    x, test = features(known), features(unknown)
    covariance = np.linalg.inv(x.T @ x + ridge * np.eye(x.shape[1]))
    weights = covariance @ (x.T @ robot.train.tau)
    frozen, streamed, first = test @ weights, [], 0
    for block in robot.blocks:
        x, first = test[first : first + len(block.t)], first + len(block.t)
        streamed.append(x @ weights)
        spread = x @ covariance
        gain = np.linalg.solve(spread @ x.T + np.eye(len(x)), spread).T
        weights = weights + gain @ (block.tau - streamed[-1])
        covariance -= gain @ spread
    return robot.errors(np.vstack(streamed)).mean(), robot.errors(frozen).mean()


def best_peer(robot: Robot, lengths: list[float] | list[None]) -> np.ndarray:
    return np.min([ridge_scores(robot, *setting) for setting in product(lengths, RIDGES)], axis=0)


class Run:
    """The default model on one robot."""

    def __init__(self, robot: Robot, skipped: int = 0) -> None:
        model = trained(robot.train.part(skipped, None))
        frozen = model.predict(*robot.test.motion)
        frozen_layers = model.explain(*robot.test.motion)
        layers, deviations = [], []
        for block in robot.blocks:
            layers.append(model.explain(*block.motion))
            deviations.append(model.predict(*block.motion).std)
            model.update(*block)
        streamed = np.concatenate(layers)
        self.scores = np.array(
            [
                [robot.errors(layer).mean() for layer in efforts.swapaxes(0, 1)]
                for efforts in (streamed, frozen_layers)
            ]
        )
        self.coverage = [
            100 * np.mean(np.abs(effort - robot.test.tau) <= 2 * std)
            for effort, std in [(streamed[:, -1], np.vstack(deviations)), frozen[:2]]
        ]
        self.trust, self.errors = frozen.trust, robot.errors(frozen.effort)


def with_mean(name: str, scores: list[float]) -> list[object]:
    return [name, *scores, float(np.exp(np.mean(np.log(scores))))]


def trust_table(runs: list[Run]) -> str:
    thirds = [np.array_split(np.argsort(run.trust), 3) for run in runs]
    rows = [
        [name]
        + [
            f"{figure(run.errors[parts[third]].mean())} ({run.trust[parts[third]].mean():.2f})"
            for run, parts in zip(runs, thirds, strict=True)
        ]
        for third, name in enumerate(["Least trusted", "Middle", "Most trusted"])
    ]
    return table(["Third of the rows", *ROBOTS], rows)


def report() -> str:
    robots = [Robot(name) for name in ROBOTS]
    runs = [Run(robot) for robot in robots]
    reruns = np.array([[Run(robot, rows).scores[:, -1] for robot in robots] for rows in SKIPPED])
    peers = {
        "Linear, tuned": [best_peer(robot, [None]) for robot in robots],
        "Random features, tuned": [best_peer(robot, LENGTHS) for robot in robots],
    }

    def scores(protocol: int, title: str) -> str:
        rows = [with_mean(name, [s[protocol] for s in found]) for name, found in peers.items()]
        for layer, name in enumerate(LAYERS):
            label = f"**{name} (the model)**" if name == LAYERS[-1] else name
            rows.append(with_mean(label, [run.scores[protocol, layer] for run in runs]))
        typical = np.exp(np.log(reruns[:, :, protocol]).mean(axis=0))
        rows.append(with_mean("The model, from other starts", typical.tolist()))
        rows.append(["Within two `std`, %", *(run.coverage[protocol] for run in runs), ""])
        return table([title, *ROBOTS, "Geometric mean"], rows)

    return f"""## Accuracy on real robots

Each learner sees a robot's training rows once, in order. *Streaming* predicts the other rows half a
second at a time, and then learns them; *frozen* predicts them all. The score (nMSE) is each joint's
mean squared error over its variance, averaged over joints. `InverseDynamics` runs with its
defaults, which were developed on these robots. Each peer gets its best setting for each robot,
chosen on the test rows: {len(RIDGES)} penalties, by {len(LENGTHS)} length scales for ridge
regression on 400 random Fourier features. The rows after the peers add up the model's layers.
Its search for the axes is sensitive to chance, so a further row gives the geometric mean of
{len(SKIPPED)} runs that leave out the first {SKIPPED[0]} to {SKIPPED[-1]} rows.

{scores(0, "Streaming")}

Targets: a mean of at most 0.0188, and 90 to 99% within two `std` on each robot.

{scores(1, "Frozen")}

Targets: a mean of at most 0.0848, and no robot above 1.

Frozen nMSE by trust, with the mean trust in brackets:

{trust_table(runs)}

The recordings are by S. Vijayakumar and S. Schaal (SARCOS), shamilmamedov/dynamic_calibration
(UR10e), Gaz et al. 2019 (Panda), kjyv/FloBaRoID (KUKA LWR4), Polydoros et al. (Baxter) and
WPI-AIM/dvrk_dynamics_identification (da Vinci). SARCOS is only its published test file, split in
time, so its scores are not comparable with published ones.
"""
