# The compiled rcl threads are private to lwsw_ros.nodes.
from typing import Any

def __getattr__(name: str) -> Any: ...
