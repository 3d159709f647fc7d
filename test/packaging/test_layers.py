"""Imports and includes run downwards only."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
CPP_LAYERS = [["common"], ["lwpr", "switching"], ["lwsw"], ["dynamics", "stream"], ["runtime"]]
PYTHON_LAYERS = [["models"], ["recordings"], ["sim", "evaluation"], ["nodes"], ["cli"]]
ROS = re.compile(r"rclpy|rosidl_|ament_|launch|\w+_(msgs|srvs|interfaces)|lwsw_ros\.(msg|srv|_ros)")


def allowed(layers, name):
    level = next(index for index, layer in enumerate(layers) if name in layer)
    return {name, *(lower for layer in layers[:level] for lower in layer)}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_includes_run_downwards():
    files = [*ROOT.glob("cpp/include/lwsw/*/**/*.hpp"), *ROOT.glob("cpp/src/*/**/*.?pp")]
    assert files
    for path in files:
        layer = re.search(r"cpp/(?:include/lwsw|src)/(\w+)/", str(path.relative_to(ROOT)))[1]
        text = path.read_text()
        assert set(re.findall(r'#include ["<]lwsw/(\w+)/', text)) <= allowed(CPP_LAYERS, layer), (
            path
        )
        assert not re.search(r'#include ["<](pybind11|Python|rcl|rmw|rosidl|lwsw_ros)', text), path
        assert "include/" not in str(path.relative_to(ROOT)) or "<Eigen" not in text, path


def test_only_the_bindings_include_python():
    assert not [path for path in ROOT.glob("cpp/ros/*") if "pybind11" in path.read_text()]


def test_imports_run_downwards_and_only_nodes_import_ros():
    files = list(ROOT.glob("lwsw_ros/*/**/*.py"))
    assert files
    for path in files:
        layer = path.relative_to(ROOT).parts[1]
        for name in imports(path):
            if ROS.match(name):
                assert layer == "nodes", (path, name)
            elif match := re.match(r"lwsw_ros\.([a-z]+)\.", name):
                assert match[1] in allowed(PYTHON_LAYERS, layer), (path, name)


def test_the_library_loads_no_ros(tmp_path):
    script = (
        "from lwsw_ros import *; import sys; print(*sys.modules, open('/proc/self/maps').read())"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "lwsw_ros.models.lwpr" in loaded
    assert not re.search(r"rclpy|rosidl|librcl", loaded)
