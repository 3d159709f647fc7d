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
_COMMON_NAMES = {"joints", "model", "gravity", "effort_limit", "smoothing", "contact", "target"}
"""Of parameters that other nodes have too."""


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
        raise ValueError("it has no ros__parameters under a node's name or under /**")
    chosen = _choose(nodes, {parameter.name for parameter in parameters})
    # As in ROS, a later entry overrides an earlier one.
    entries = {k: v for name in nodes if name in chosen for k, v in nodes[name].items()}
    values = {p.name: convert(p, entries.pop(p.name)) for p in parameters if p.name in entries}
    return values, list(entries)


def _choose(nodes: dict[str, Any], ours: set[str]) -> list[str]:
    """The entries that would reach the learner."""
    wild = [name for name in nodes if name.endswith("*")]
    others = [name for name in nodes if name not in wild]
    named = [name for name in others if name.rpartition("/")[2] == _NODE]
    # The node may have been renamed.
    named = named or [name for name in others if (ours - _COMMON_NAMES) & nodes[name].keys()]
    named = named or ([] if wild else others)
    if len(named) == 1 and "*" not in named[0]:
        wild = [name for name in wild if _namespace(named[0]).startswith(_namespace(name))]
    scoped = [name for name in wild if ours & nodes[name].keys()] + named
    deepest = max(map(_namespace, scoped), key=len, default="")
    if len(named) > 1 or not all(deepest.startswith(_namespace(name)) for name in scoped):
        raise ValueError(f"it sets up the nodes {', '.join(scoped)}; give a file with only one")
    return wild + named


def _namespace(name: str) -> str:
    """Up to any wildcard, between slashes."""
    parts = name.partition("*")[0].split("/")[:-1]
    return "/".join(["", *filter(None, parts), ""])


def _nodes(tree: Any, names: tuple[str, ...], seen: set[int]) -> Iterator[tuple[str, Any]]:
    if not isinstance(tree, dict) or id(tree) in seen or len(names) > _DEEPEST_NAMESPACE:
        return
    seen.add(id(tree))
    for key, value in tree.items():
        if key != "ros__parameters":
            yield from _nodes(value, (*names, key), seen)
        elif isinstance(value, dict):
            yield "/".join(names) or "*", value
