import numpy as np
import plant
import pytest

from lwsw_ros import InverseDynamics
from lwsw_ros.models.stream import Stream


@pytest.mark.parametrize("rate", [30, 500])
@pytest.mark.parametrize("rows", [[3], [200, 201]])
def test_a_glitch_that_passes_the_stream_does_not_lift_the_effort_limit(rate, rows):
    t, q, qd, _, tau = plant.samples(15, rate)
    peaks = np.abs(tau).max(0)
    tau[rows] = 1e6
    stream, model = Stream(), InverseDynamics(plant.JOINTS)
    stream.push_rows(plant.JOINTS, t, q, qd, tau)
    model.update(*stream.take())
    np.testing.assert_allclose(model.peak_effort, peaks, rtol=0.1)
