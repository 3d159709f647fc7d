import os
import resource
import signal
import struct
import zlib

import plant
import pytest

from lwsw_ros import InverseDynamics, load


@pytest.fixture
def path(tmp_path):
    model = InverseDynamics(plant.JOINTS)
    model.update(*plant.samples(2))
    model.save(tmp_path / "model.lwsw")
    return tmp_path / "model.lwsw"


def test_the_header_is_as_documented(path):
    data = path.read_bytes()
    expected = (b"LWSWMODL", 1, zlib.crc32(data[24:]), len(data) - 24)
    assert struct.unpack("<8sIIQ", data[:24]) == expected


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:10], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data + b"\0", "corrupt"),
        (lambda data: data[:-5] + bytes([data[-5] ^ 1]) + data[-4:], "checksum"),
        (lambda data: data[:8] + b"\2" + data[9:], "format version 2, newer"),
        (lambda data: b"time,q_0,tau_0\n", "not an lwsw model"),
    ],
)
def test_a_damaged_file_is_refused_by_name(path, damage, words):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=f"model.lwsw: .*{words}"):
        load(path)


def test_an_oversized_file_is_refused_unread(path):
    os.truncate(path, (1 << 30) + 1)
    with pytest.raises(ValueError, match="larger than 1 GiB"):
        load(path)
    path.unlink()


def test_a_failed_save_leaves_the_old_file_and_nothing_else(path):
    before, model = path.read_bytes(), load(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"model\.lwsw"):
            model.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
