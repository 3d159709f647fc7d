import pytest
from recorded import assert_is_plant, read, table_text


@pytest.fixture
def read_text(tmp_path):
    def write_and_read(text, **selection):
        (tmp_path / "log.csv").write_bytes(text.encode())
        return read(tmp_path / "log.csv", **selection)

    return write_and_read


@pytest.fixture
def clean(read_text):
    samples = read_text(table_text())[1]
    assert_is_plant(samples)
    return samples
