"""The pip route: drives the CMake build that colcon uses, and packs what it installs."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


class CMakeBuild(build_ext):
    def run(self) -> None:
        if self.editable_mode:
            raise SystemExit("lwsw_ros has no editable install; `make install` rebuilds quickly")
        # Build tools under pip's isolation are gone by the next build, and CMake would miss them.
        kept = os.environ.get("LWSW_BUILD_DIR")
        build = Path(kept or self.build_temp).resolve()
        stage = build / "stage"
        shutil.rmtree(stage if kept else build, ignore_errors=True)
        options = {
            "BUILD_TESTING": "OFF",
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
            "CMAKE_INSTALL_MESSAGE": "NEVER",
            "CMAKE_INSTALL_PREFIX": stage,
            "LWSW_ROS": "ON" if find_spec("ament_package") else "OFF",
            "LWSW_WERROR": os.environ.get("LWSW_WERROR", "OFF"),
            "Python3_EXECUTABLE": sys.executable,
        }
        flags = [f"-D{name}={value}" for name, value in options.items()]
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-GNinja", *flags], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "install"], check=True)

        (package,) = stage.glob("**/*-packages/lwsw_ros")
        target = Path(self.build_lib) / "lwsw_ros"
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(package, target, ignore=shutil.ignore_patterns("__pycache__"))
        # The rest goes under the environment's prefix, where ROS and CMake look for it.
        patterns = ["lib/*.so", "lib/*.a", "lib/lwsw_ros/*", "share/**/*", "include/**/*"]
        self.distribution.data_files = [
            (str(path.parent.relative_to(stage)), [str(path)])
            for pattern in patterns
            for path in sorted(stage.glob(pattern))
            if path.is_file()
        ]


setup(
    version=ElementTree.parse(ROOT / "package.xml").findtext("version"),
    packages=[],
    ext_modules=[Extension("lwsw_ros._core", [])],
    cmdclass={"build_ext": CMakeBuild},
)
