import pickle

import plant
import pytest

from lwsw_ros import InverseDynamics, load
from lwsw_ros.nodes.checkpoints import Checkpoints


def model_bytes(samples):
    model = InverseDynamics(plant.JOINTS)
    model.update(*plant.samples(samples / 200))
    return model.__getstate__()


def sizes(folder):
    return sorted(load(path).n_samples for path in folder.iterdir())


def test_runs_that_share_a_path_never_overwrite_each_other(tmp_path):
    first, second = (Checkpoints(str(tmp_path / "run.lwsw"), "/lwsw", "") for _ in range(2))
    for samples, run in enumerate([first, first, second, first, second, first], start=1):
        run.checkpoint(model_bytes(samples))
    assert sizes(tmp_path) == [2, 5, 6]


def test_saving_under_a_used_name_keeps_the_earlier_model(tmp_path):
    files = Checkpoints(str(tmp_path), "/lwsw", "")
    files.save(model_bytes(1), "best")
    assert load(files.save(model_bytes(2), "best.lwsw")).n_samples == 2
    assert sizes(tmp_path) == [1, 2]


def test_other_files_links_and_model_path_are_never_written(tmp_path):
    folder = tmp_path / "models"
    files = Checkpoints(f"{folder}/", "/lwsw", str(folder / "valid.lwsw"))
    (folder / "notes.lwsw").write_bytes(pickle.dumps("notes"))
    (folder / "link.lwsw").symlink_to(tmp_path / "outside")
    for name in ["valid", "notes", "link", "link.lwsw", "..", "a/b"]:
        with pytest.raises(ValueError, match=r"never written|overwritten|link|not a name"):
            files.save(model_bytes(1), name)
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "link.lwsw",
        "models",
        "notes.lwsw",
    ]
    with pytest.raises(ValueError, match="would be overwritten"):
        Checkpoints(str(folder / "notes.lwsw"), "/lwsw", "")
