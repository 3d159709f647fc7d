import numpy as np
import plant
import pytest
from recorded import table_rows, table_text

from lwsw_ros import InverseDynamics
from lwsw_ros.evaluation.baseline import Moments, linear_error
from lwsw_ros.evaluation.runs import evaluate, in_blocks, train
from lwsw_ros.models.stream import Samples
from lwsw_ros.recordings.opening import open_recording
from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.survey import Survey, unwatched

SAMPLES = Samples(*plant.samples(10, 100))


def part(samples, rows):
    return Samples(*(signal[rows] for signal in samples))


def moments(samples):
    total = Moments.empty(2)
    for block in in_blocks(iter([samples]), 77):
        total = total.plus(block)
    return total


def survey_of(path):
    with open_recording(path, Selection()) as recording:
        return Survey(recording, plant.JOINTS)


@pytest.fixture
def survey(tmp_path):
    np.savez(tmp_path / "a.npz", **SAMPLES._asdict())
    return survey_of(tmp_path / "a.npz")


def rmse(model, samples):
    return np.sqrt(np.mean((model.predict(*samples[1:4]).effort - samples.tau) ** 2, axis=0))


def test_blocks_of_any_size_keep_every_sample_in_order():
    pieces = [part(SAMPLES, slice(a, b)) for a, b in [(0, 3), (3, 4), (4, 500), (500, 1000)]]
    blocks = list(in_blocks(iter(pieces), 7))
    assert [len(block.t) for block in blocks] == [7] * 142 + [6]
    assert np.array_equal(np.vstack([block.tau for block in blocks]), SAMPLES.tau)


def test_the_baseline_is_least_squares():
    early, late = part(SAMPLES, slice(800)), part(SAMPLES, slice(800, None))
    fit, test = (np.column_stack([np.ones_like(s.t), *s[1:4]]) for s in (early, late))
    weights = np.linalg.lstsq(fit, early.tau, rcond=None)[0]
    expected = np.mean((test @ weights - late.tau) ** 2, axis=0)
    assert linear_error(moments(early), moments(late)) == pytest.approx(expected, rel=0.05)
    assert moments(SAMPLES).torque_variance == pytest.approx(SAMPLES.tau.var(axis=0))


def test_training_scores_unseen_samples_and_leaves_the_model_of_one_plain_pass(survey):
    model, plain = InverseDynamics(plant.JOINTS), InverseDynamics(plant.JOINTS)
    outcome = train(model, [survey], unwatched)
    plain.update(*part(SAMPLES, slice(800)))
    held_out = part(SAMPLES, slice(800, None))
    assert [score.rmse for score in outcome.scores] == pytest.approx(rmse(plain, held_out))
    plain.update(*held_out)
    assert model.__getstate__() == plain.__getstate__()


def test_rest_at_the_end_is_not_what_is_held_out(tmp_path):
    rows = table_rows(20)
    rows[1000:, 1:3], rows[1000:, 3:5], rows[1000:, 5:] = rows[999, 1:3], 0, rows[999, 5:]
    (tmp_path / "a.csv").write_text(table_text(rows=rows.tolist()))
    outcome = train(InverseDynamics(plant.JOINTS), [survey_of(tmp_path / "a.csv")], unwatched)
    assert outcome.trace.seconds[[0, -1]] == pytest.approx([8, 10], abs=0.2)


def test_frozen_learns_nothing_and_streaming_predicts_before_it_learns(survey):
    model, plain = InverseDynamics(plant.JOINTS), InverseDynamics(plant.JOINTS)
    for each in (model, plain):
        each.update(*part(SAMPLES, slice(200)))
    frozen = evaluate(model, [survey], unwatched, streaming=False, curve=True)
    assert [score.rmse for score in frozen.scores] == pytest.approx(rmse(plain, SAMPLES))
    assert model.n_samples == 200
    assert len(frozen.curve) == 19

    errors = []
    for block in in_blocks(iter([SAMPLES]), 50):
        errors.append(rmse(plain, block) ** 2)
        plain.update(*block)
    streaming = evaluate(model, [survey], unwatched, streaming=True, curve=False)
    assert [score.rmse**2 for score in streaming.scores] == pytest.approx(np.mean(errors, axis=0))


def test_the_trace_has_the_regimes_of_the_model(survey):
    model = InverseDynamics(plant.JOINTS, model="switching")
    model.update(*SAMPLES._replace(tau=SAMPLES.tau + 5 * np.sign(SAMPLES.qd)))
    regimes = evaluate(model, [survey], unwatched, streaming=False, curve=False).trace.regime
    assert len(np.unique(regimes)) > 1
    assert np.array_equal(regimes, model.regimes(*SAMPLES[1:4]))
