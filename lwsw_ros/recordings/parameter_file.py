"""Reading the node's settings from a ROS parameter file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from lwsw_ros.models.parameters import Parameter
from lwsw_ros.recordings.settings import convert

_LARGEST = 1 << 20
_DEEPEST_NAMESPACE = 16
_NODE = "lwsw"


class _Loader(yaml.BaseLoader):
    """Leaves values as text: YAML 1.1 would take 1e-3 for a word, and a joint `no` for false."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value if isinstance(key.value, str)]
        if len(set(keys)) < len(keys):
            raise ValueError(f"{max(keys, key=keys.count)} is given twice")
        return super().construct_mapping(node, deep)


def read_parameter_file(
    path: Path, parameters: Sequence[Parameter]
) -> tuple[dict[str, Any], list[str]]:
    """The values of these parameters, and the names of the others in the file."""
    if path.stat().st_size > _LARGEST:
        raise ValueError("it is larger than 1 MiB, so it is no parameter file")
    try:
        document = yaml.load(path.read_bytes(), _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
    nodes = dict(_nodes(document, (), set()))
    if not nodes:
        raise ValueError("it has no `ros__parameters` under a node's name or under /**")
    shared = [name for name in nodes if name.endswith("*")]
    others = [name for name in nodes if name not in shared]
    named = [name for name in others if name.rpartition("/")[2] == _NODE]
    if not named and not shared:
        named = others  # The node may have been renamed.
    if len(named) > 1:
        raise ValueError(f"it sets up the nodes {', '.join(named)}; give a file with only one")
    # As in ROS, a later entry overrides an earlier one.
    entries = {k: v for name in nodes if name in shared + named for k, v in nodes[name].items()}
    values = {p.name: convert(p, entries.pop(p.name)) for p in parameters if p.name in entries}
    return values, list(entries)


def _nodes(tree: Any, names: tuple[str, ...], seen: set[int]) -> Iterator[tuple[str, Any]]:
    if not isinstance(tree, dict) or id(tree) in seen or len(names) > _DEEPEST_NAMESPACE:
        return
    seen.add(id(tree))
    for key, value in tree.items():
        if key != "ros__parameters":
            yield from _nodes(value, (*names, key), seen)
        elif isinstance(value, dict):
            yield "/".join(names) or "*", value
