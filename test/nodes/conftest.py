import pytest


@pytest.fixture
def world(tmp_path):
    from ros_world import World

    world = World(tmp_path)
    yield world
    world.close()
