"""Models saved in format version 1 open, whole, for ever. Never regenerate these files."""

import json
from pathlib import Path

import numpy as np
import plant
import pytest

from lwsw_ros import InverseDynamics, load

FOLDER = Path(__file__).with_name("format_1")
EXPECTED = json.loads((FOLDER / "predictions.json").read_text())


def teach(model, t):
    q, qd, qdd = plant.motion(t)
    if isinstance(model, InverseDynamics):
        model.update(t, q, qd, qdd, plant.torque(q, qd, qdd) + 0.5 * np.sign(qd))
    else:
        model.update(q, np.sin(2 * q[:, 0]) + 2 * (q[:, 1] > 0))


def answers(model):
    q, qd, qdd = plant.motion(np.linspace(3, 14, 4))
    if isinstance(model, InverseDynamics):
        return np.array(model.predict(q, qd, qdd)[:2])
    return np.array(model.predict(q, return_std=True))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_model_predicts_as_it_did_and_goes_on_learning(name):
    model = load(FOLDER / f"{name}.lwsw")
    np.testing.assert_allclose(answers(model), EXPECTED[name], rtol=1e-4, atol=1e-6)
    teach(model, np.arange(15, 15.1, 0.01))
    np.testing.assert_allclose(answers(model)[0], EXPECTED[name][0], atol=0.5)


def test_a_saved_surface_is_still_felt():
    """The plant, with a stiff wall at 0.4 rad of its shoulder."""
    model = load(FOLDER / "contact.lwsw")
    holding = [[0.42, 0.1], [0.0, 0.1]], np.zeros((2, 2)), np.zeros((2, 2))
    expected = [[31.125436, 1.736671], [7.970845, 1.987057]]
    np.testing.assert_allclose(model.predict(*holding).effort, expected, rtol=1e-4)
    assert model.regimes(*holding)[:, 0].tolist() == [1, 0]
