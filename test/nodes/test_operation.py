import signal

import messy
import numpy as np
import plant
from ros_world import Predict, trained_model

# isort: split
from lwsw_ros.srv import ModelFile
from std_srvs.srv import Trigger

from lwsw_ros import InverseDynamics, load


def test_it_goes_on_from_model_path_and_never_writes_it(world):
    path = world.folder / "model.lwsw"
    model = trained_model(path)
    before = path.read_bytes()
    learner = world.start(model_path=path)
    world.stream(5, start=30)
    status = world.status(lambda status: status.n_samples > model.n_samples + 900)
    assert learner.stop() == 0
    assert path.read_bytes() == before
    assert status.checkpoint_path.startswith(str(world.folder / "home"))
    assert load(status.checkpoint_path).n_samples >= status.n_samples


def test_save_reset_and_load_lose_nothing_and_stay_in_their_folder(world):
    folder = world.folder / "models"
    world.start(checkpoint_path=f"{folder}/")
    assert "nothing has been learnt" in world.call(ModelFile, "lwsw/save").message
    world.stream(8)
    world.status(lambda status: status.ready and not status.learning)
    motion = plant.motion(4)
    answer = world.predict(*motion)

    assert world.call(ModelFile, "lwsw/save", path="good").message == str(folder / "good.lwsw")
    for outside in ["../escape", str(world.folder / "escape.lwsw")]:
        assert not world.call(ModelFile, "lwsw/save", path=outside).success
    assert not list(world.folder.glob("escape*"))

    (folder / "cut.lwsw").write_bytes((folder / "good.lwsw").read_bytes()[:-9])
    assert (
        "cut.lwsw: the model file is truncated"
        in world.call(ModelFile, "lwsw/load", path="cut").message
    )
    assert world.predict(*motion).effort == answer.effort

    assert world.call(Trigger, "lwsw/reset").success
    assert world.predict(*motion).status == Predict.Response.NOT_READY
    (kept,) = folder.glob("replaced-*")
    np.testing.assert_array_equal(load(kept).predict(*motion).effort, answer.effort)

    assert world.call(ModelFile, "lwsw/load", path="good").success
    loaded = world.predict(*motion)
    assert loaded.effort == answer.effort
    assert loaded.model_version > answer.model_version


def test_the_joints_keep_their_order_while_the_node_runs(world):
    trained_model(world.folder / "model.lwsw", gravity="robot")
    InverseDynamics(plant.JOINTS[::-1]).save(world.folder / "reversed.lwsw")
    world.start(model_path="model.lwsw", gravity="unknown")
    assert not world.status().is_command
    refusal = world.call(ModelFile, "lwsw/load", path=str(world.folder / "reversed.lwsw"))
    assert "the joints in use are 'shoulder', 'elbow'" in refusal.message
    assert world.call(Trigger, "lwsw/reset").success
    world.stream(3, lambda t: [messy.reordered(0, plant.state(t))])
    assert world.status(lambda status: status.ready).joints == plant.JOINTS


def test_a_reset_is_refused_if_the_model_cannot_be_kept(world):
    trained_model(world.folder / "model.lwsw")
    world.start(model_path="model.lwsw", checkpoint_path="models/", checkpoint_period=1000)
    world.status()
    (world.folder / "models").rmdir()
    (world.folder / "models").touch()
    assert not world.call(Trigger, "lwsw/reset").success
    assert world.predict(*plant.motion(4)).status == Predict.Response.OK


def test_a_killed_learner_leaves_a_loadable_checkpoint(world):
    path = world.folder / "run.lwsw"
    learner = world.start(checkpoint_path=path, checkpoint_period=0.05)
    counts = []
    world.stream(
        10,
        also=lambda t: (
            round(t * 200) % 20 or (path.exists() and counts.append(load(path).n_samples))
        ),
    )
    learner.stop(signal.SIGKILL)
    assert len(set(counts)) > 2
    assert load(path).n_samples >= counts[-1]
