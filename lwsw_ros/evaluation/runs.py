"""Training and evaluating on recordings: one pass, with the scores taken on the way."""

import copy
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lwsw_ros.evaluation.baseline import Moments
from lwsw_ros.evaluation.preparation import require_same_robot
from lwsw_ros.evaluation.scores import JointScore, Tally
from lwsw_ros.evaluation.traces import Stretch, Trace
from lwsw_ros.models.base import Floats
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.stream import Samples
from lwsw_ros.recordings.survey import Survey, Watch

HELD_OUT = 0.2
_BLOCK_SECONDS = 0.5
_FEWEST_BLOCKS = 20
_CURVE_POINTS = 300


class Outcome(NamedTuple):
    method: str
    """What was scored, and how, in words."""
    scores: list[JointScore]
    samples: int
    seconds: float
    mean_trust: float
    trace: Trace
    worst: list[Stretch]
    """For each joint."""
    curve: Floats
    """Rows of: seconds learnt, then each joint's mean squared error on the next block."""


class _Step(NamedTuple):
    block: Samples
    first: int
    """The samples before it."""
    start: float
    """The seconds of data before it."""
    period: float


class _Curve:
    """Teaches a model, and now and then tests it on a block that it has yet to learn."""

    def __init__(self, model: InverseDynamics, surveys: Sequence[Survey]) -> None:
        self._model = model
        self._spacing = sum(survey.count for survey in surveys) / _CURVE_POINTS
        self._points: list[list[float]] = []

    def learn(self, step: _Step) -> None:
        _, q, qd, qdd, tau = step.block
        if self._model.n_samples and step.first >= len(self._points) * self._spacing:
            error = tau - self._model.predict(q, qd, qdd).effort
            self._points.append([step.start, *(error**2).mean(axis=0)])
        self._model.update(*step.block)

    @property
    def points(self) -> Floats:
        return np.array(self._points).reshape(-1, 1 + len(self._model.joints))


def in_blocks(blocks: Iterator[Samples], size: int) -> Iterator[Samples]:
    rest: list[Samples] = []
    waiting = 0
    for block in blocks:
        rest.append(block)
        waiting += len(block.t)
        if waiting >= size:
            joined = [np.concatenate(signal) for signal in zip(*rest, strict=True)]
            whole = waiting - waiting % size
            for first in range(0, whole, size):
                yield Samples(*(signal[first : first + size] for signal in joined))
            rest, waiting = [Samples(*(signal[whole:] for signal in joined))], waiting - whole
    if waiting:
        yield Samples(*map(np.concatenate, zip(*rest, strict=True)))


def _steps(
    surveys: Sequence[Survey], watch: Watch, taught: InverseDynamics | None = None
) -> Iterator[_Step]:
    """Each further recording must agree with what has been `taught` by then."""
    largest = sum(survey.count for survey in surveys) // _FEWEST_BLOCKS
    first, start = 0, 0.0
    for index, survey in enumerate(surveys):
        if taught and index:
            require_same_robot(taught, surveys[:index], survey)
        size = max(1, min(round(survey.rate * _BLOCK_SECONDS), largest))
        for block in in_blocks(watch(survey.recording, survey.samples()), size):
            yield _Step(block, first, start, 1 / survey.rate)
            first += len(block.t)
            start += len(block.t) / survey.rate


def _split(step: _Step, *cuts: int) -> Iterator[_Step]:
    size = len(step.block.t)
    edges = [0, *(at - step.first for at in cuts if 0 < at - step.first < size), size]
    for first, end in pairwise(edges):
        block = Samples(*(signal[first:end] for signal in step.block))
        yield _Step(block, step.first + first, step.start + first * step.period, step.period)


def _held_out(surveys: Sequence[Survey]) -> range:
    """The last part of the motion: rest at the end of a recording would flatter any model."""
    moving, total = [], 0
    for survey in surveys:
        if survey.first_motion is not None:
            moving += [total + survey.first_motion, total + survey.last_motion + 1]
        total += survey.count
    first, end = (moving[0], moving[-1]) if moving else (0, total)
    return range(max(1, end - math.ceil(HELD_OUT * (end - first))), max(2, end))


def train(model: InverseDynamics, surveys: Sequence[Survey], watch: Watch) -> Outcome:
    """Teach the model everything, in order. A copy, made on the way, is scored on the rest."""
    held_out = _held_out(surveys)
    tally, curve = Tally(model.joints, len(held_out)), _Curve(model, surveys)
    everything = linear_fit = Moments.empty(len(model.joints))
    frozen = None
    for whole in _steps(surveys, watch, model):
        for step in _split(whole, held_out.start, held_out.stop):
            if step.first in held_out:
                if frozen is None:
                    frozen, linear_fit = copy.copy(model), everything
                tally.add(frozen, step.block, step.start, step.period)
            curve.learn(step)
            everything = everything.plus(step.block)
    method = (
        f"Held out: the last {tally.seconds:.1f} s of motion, predicted by the model and by a "
        "linear fit as they were just before it. The saved model has learnt that stretch too."
    )
    return _outcome(method, tally, tally.scores(linear_fit, everything), curve)


def evaluate(
    model: InverseDynamics, surveys: Sequence[Survey], watch: Watch, streaming: bool, curve: bool
) -> Outcome:
    """If `streaming`, the model learns each block after predicting it. If not, the learning
    curve, if one is wanted, is that of a new model of the same kind."""
    tally = Tally(model.joints, sum(survey.count for survey in surveys))
    learning = _Curve(model if streaming else InverseDynamics(model.joints, model.model), surveys)
    for step in _steps(surveys, watch):
        tally.add(model, step.block, step.start, step.period)
        if streaming or curve:
            learning.learn(step)
    method = (
        f"Streaming: {tally.seconds:.1f} s, each half second predicted and then learnt."
        if streaming
        else f"Frozen: {tally.seconds:.1f} s, predicted without learning."
    )
    method += " The linear baseline is fitted to these same samples, which flatters it."
    return _outcome(method, tally, tally.scores(tally.moments, tally.moments), learning)


def _outcome(method: str, tally: Tally, scores: list[JointScore], curve: _Curve) -> Outcome:
    rows, seconds = tally.moments.rows, tally.seconds
    drawn = tally.thinner.trace, tally.stretches.finish(), curve.points
    return Outcome(method, scores, rows, seconds, tally.mean_trust, *drawn)
