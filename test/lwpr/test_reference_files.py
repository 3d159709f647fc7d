import re
import struct

import numpy as np
import pytest
from lwpr_cases import CASES, GOLDEN, assert_close, golden, waves

from lwsw_ros import LWPR, load
from lwsw_ros.models.reference_xml import binary_to_xml

XML = (GOLDEN / "cross2d_full_meta.xml").read_text()
BINARY = (GOLDEN / "cross2d_full_meta.bin").read_bytes()


@pytest.mark.parametrize("case", CASES)
def test_reading(case):
    data, _ = golden(case)
    for suffix, value, confidence in [
        ("bin", data["pred"][-1], data["conf"][-1]),
        ("xml", data["xml_pred"], data["xml_conf"]),
    ]:
        model = load(GOLDEN / f"{case}.{suffix}")
        found, std = model.predict(data["Q"], return_std=True)
        relative = confidence / model.norm_out
        assert_close(found, value, 1e-8, relative != 1e20)
        assert_close(std, confidence, 1e-7, (relative != 1e20) & (relative > 1e-4))
        assert (model.n_data, model.n_pruned) == (len(data["X"]), list(data["n_pruned"][-1]))


def numbers(path):
    """A .bin's items by name, without those that the reference writes and never reads."""
    items = re.findall(
        r"<\w+ name='(\w+)'[^>]*>([^<]*)<", binary_to_xml(path.read_bytes()).decode()
    )
    return [(name, np.array(text.split(), float)) for name, text in items if name not in "ws"]


@pytest.mark.parametrize("case", CASES[:3])
def test_we_write_what_the_reference_wrote(case, tmp_path):
    data, model = golden(case)
    model.update(data["X"], data["Y"])
    model.save(tmp_path / "ours.bin")
    pairs = zip(numbers(tmp_path / "ours.bin"), numbers(GOLDEN / f"{case}.bin"), strict=True)
    for (name, ours), (_, theirs) in pairs:
        if name != "b" or model.meta:
            np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("suffix", [".bin", ".xml", ".XML"])
@pytest.mark.parametrize("parameters", [{}, {"init_D": 4, "diag_only": False, "meta": True}])
def test_learning_goes_on_after_a_round_trip(suffix, parameters, tmp_path):
    X, Y = waves(2400, 3, 2)
    X[:, 1] = 7
    model = LWPR(3, 2, name='Zoë\'s <arm> & "hand"\n', **parameters)
    model.update(X[:2200], Y[:2200])
    model.save(tmp_path / f"model{suffix}")
    loaded = load(tmp_path / f"model{suffix}")
    assert loaded.name == model.name
    assert_close(loaded.predict(X), model.predict(X), 1e-9)
    assert_close(loaded.update(X[2200:], Y[2200:]), model.update(X[2200:], Y[2200:]), 1e-4)


def test_models_that_a_user_saved(shared):
    for name, fields in [("p_xdot", 21), ("theta", 1)]:
        model = load(shared / "lwpr" / "public_models" / f"{name}.xml")
        assert model.n_models == [fields]
        field = model.field(0, 0)
        value, std = model.predict(field.mean_x * model.norm_in, return_std=True)
        assert abs(value - field.beta0 * model.norm_out) < 3 * std < np.inf


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML[:5000], "well-formed"),
        ("", "well-formed"),
        ("<robot/>", "no LWPR model"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><LWPR/>", "DOCTYPE"),
        (XML.replace("nIn='2'", "nIn='2000000'"), "nIn"),
        (XML.replace("nOut='1'", "nOut='2'"), "norm_out"),
        (XML.replace("Gaussian", "Cubic"), "kernel"),
        (XML.replace("name='U'", "name='u'"), "has no U"),
        (re.sub(r"(name='beta0'>)[^<]*", r"\1 -nan", XML), "field 0 of output 0.*not finite"),
        (re.sub(r"(name='beta0'>)[^<]*", r"\1 0,5", XML), "beta0"),
        (BINARY[:-2], "ends too early"),
        (BINARY[:4] + struct.pack("<i", 2) + BINARY[8:], "version"),
        (BINARY[:20] + struct.pack("<i", 2**30) + BINARY[24:], "ends too early"),
    ],
    ids=lambda value: value[:16] if len(value) < 50 else "file",
)
def test_broken_files(content, message, tmp_path):
    path = tmp_path / ("model.xml" if isinstance(content, str) else "model.bin")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(ValueError, match=message):
        load(path)


def test_damaged_bytes_load_or_are_refused(tmp_path):
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(200):
        damaged = np.frombuffer(BINARY, np.uint8).copy()
        damaged[random.integers(1500, size=2)] = random.choice([0, 127, 255], size=2)
        (tmp_path / "model.bin").write_bytes(damaged)
        try:
            model = load(tmp_path / "model.bin")
        except ValueError:
            refused += 1
            continue
        model.update(*waves(50, 2, 1))
    assert 0 < refused < 200


def test_a_name_in_another_encoding(tmp_path):
    (tmp_path / "model.bin").write_bytes(
        BINARY[:20] + struct.pack("<i", 3) + b"Zo\xeb" + BINARY[24:]
    )
    assert load(tmp_path / "model.bin").name == "Zo\ufffd"


@pytest.mark.parametrize("suffix", [".bin", ".xml"])
def test_a_failed_save_is_an_error(suffix, tmp_path):
    with pytest.raises(OSError, match="missing"):
        LWPR(2, 1).save(tmp_path / "missing" / f"model{suffix}")
