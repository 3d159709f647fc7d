# `make demo` runs the main job; `make test` runs lint, types and all tests. Each sets up .venv.
PYTHON ?= python3
JOBS ?= $(shell nproc)

export PATH := $(CURDIR)/.venv/bin:$(PATH)
export PIP_DISABLE_PIP_VERSION_CHECK := 1
# A sourced ROS must not mix with the one in .venv.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

PIP := .venv/bin/python -m pip install --quiet
SOURCES := CMakeLists.txt setup.py package.xml \
  $(shell find cmake config cpp launch lwsw_ros msg srv -name __pycache__ -prune -o -print)
CPP := $(shell find benchmarks cpp examples -name '*.cpp' -o -name '*.hpp')
EIGEN = $(wildcard $(CURDIR)/.venv/lib/python*/site-packages/cmeel.prefix)

# Installs the named extras of pyproject.toml, and what building and running need.
define require
.venv/bin/python -c 'import sys, tomli; p = tomli.load(open("pyproject.toml", "rb")); \
  extras = p["project"]["optional-dependencies"]; \
  print(*p["build-system"]["requires"], *p["project"]["dependencies"], \
        *(r for name in sys.argv[1:] for r in extras[name]), sep="\n")' $(1) > $@.txt
$(PIP) -r $@.txt
endef

# Builds and runs the C++ tests in build/$(1), with the CMake options $(2).
define core_tests
.venv/bin/cmake -S cpp -B build/$(1) -GNinja -DLWSW_TESTS=ON -DLWSW_WERROR=ON \
  -DCMAKE_PREFIX_PATH=$(EIGEN) $(2)
.venv/bin/cmake --build build/$(1) -j $(JOBS)
$(3) .venv/bin/ctest --test-dir build/$(1) --output-on-failure -j $(JOBS)
endef
SANITIZED := -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS='-O1 -g1 -D_GLIBCXX_ASSERTIONS' -DCMAKE_CXX_FLAGS_DEBUG=

.PHONY: demo test install lint format sanitize test-python test-arm benchmarks docs clean

demo: install
	.venv/bin/lwsw demo

test: export LWSW_WERROR := ON
test: lint sanitize test-python

install: .venv/installed

lint: install .venv/tools
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	@.venv/bin/clang-format --dry-run --Werror $(CPP)
	grep -o '"file": "$(CURDIR)/cpp/[^"]*' build/pip/compile_commands.json | cut -d'"' -f4 | \
	  xargs -d '\n' -n 1 -P $(JOBS) .venv/bin/clang-tidy --quiet -p build/pip

format: .venv/tools
	.venv/bin/ruff check --fix .
	.venv/bin/ruff format .
	@.venv/bin/clang-format -i $(CPP)

# ThreadSanitizer cannot start under the address randomisation of newer kernels.
sanitize: .venv/requirements
	$(call core_tests,address,$(SANITIZED) -DLWSW_SANITIZE=address$(comma)undefined)
	$(call core_tests,thread,$(SANITIZED) -DLWSW_SANITIZE=thread,$(shell setarch -R true 2>/dev/null && echo setarch -R))

test-python: install .venv/tools
	.venv/bin/pytest

# Needs Debian's g++-aarch64-linux-gnu and qemu-user.
test-arm: .venv/requirements
	$(call core_tests,arm,--toolchain $(CURDIR)/cmake/aarch64.cmake)

benchmarks: install .venv/tools
	.venv/bin/python benchmarks/run.py

docs: install
	.venv/bin/python docs/generate.py

clean:
	rm -rf .venv build lwsw_ros.egg-info

comma := ,

.venv/requirements: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --upgrade pip tomli
	$(call require,ros sim)
	@touch $@

.venv/tools: .venv/requirements
	$(call require,sklearn test lint)
	@touch $@

.venv/installed: .venv/requirements $(SOURCES)
	@echo "Building lwsw_ros: a few minutes the first time."
	LWSW_BUILD_DIR=build/pip $(PIP) --no-build-isolation --no-deps --force-reinstall .
	@touch $@
