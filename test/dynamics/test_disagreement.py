import numpy as np
import plant
import pytest

from lwsw_ros import InverseDynamics

T = np.arange(0, 20, 0.01)
MOTION = [np.hstack(pair) for pair in zip(plant.motion(T), plant.motion(1.3 * T), strict=True)]
TAU = np.hstack([plant.torque(*plant.motion(t)) for t in (T, 1.3 * T)])


@pytest.fixture(scope="module")
def model():
    model = InverseDynamics(list("abcd"))
    model.update(T, *MOTION, TAU)
    return model


@pytest.mark.parametrize("factor", [0.5, 0.65, 1.5, 2, 1000])
def test_one_factor_on_all_joints_is_another_unit(model, factor):
    assert "times the size" in model.disagreement(*MOTION, factor * TAU)


@pytest.mark.parametrize("factor", [1, 1.2, [1.5, 2, 1.1, 1.8], [0.7, 0.5, 0.9, 0.6]])
def test_a_payload_is_not(model, factor):
    assert model.disagreement(*MOTION, factor * TAU) == ""
