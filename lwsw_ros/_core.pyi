# The compiled core is private; lwsw_ros.models is its typed form.
from typing import Any

def __getattr__(name: str) -> Any: ...
