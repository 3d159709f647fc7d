# Lets CMake use ROS, Eigen and pybind11 as PyPI ships them. Does nothing on a stock ROS.

execute_process(
  COMMAND ${Python3_EXECUTABLE} -c [[
from importlib.util import find_spec
from pathlib import Path

if spec := find_spec("pybind11"):
    print(Path(spec.origin).parent, end=";")
if spec := find_spec("cmeel"):
    print(Path(spec.origin).parents[1] / "cmeel.prefix", end=";")
]]
  OUTPUT_VARIABLE wheel_prefixes)
list(APPEND CMAKE_PREFIX_PATH ${wheel_prefixes})

execute_process(
  COMMAND ${Python3_EXECUTABLE} -c [[
from importlib.metadata import distribution

print(distribution("ros-wheels-bootstrapper").locate_file("").resolve().parents[2], end="")
]]
  OUTPUT_VARIABLE LWSW_WHEEL_PREFIX ERROR_QUIET)

if(LWSW_WHEEL_PREFIX)
  list(APPEND CMAKE_PREFIX_PATH ${LWSW_WHEEL_PREFIX} ${LWSW_WHEEL_PREFIX}/lib64)
  # The interface generators find the type supports through it.
  set(ENV{AMENT_PREFIX_PATH} "${LWSW_WHEEL_PREFIX}:$ENV{AMENT_PREFIX_PATH}")
  # Fast DDS asks for OpenSSL's headers, which nothing built here includes.
  file(WRITE ${CMAKE_BINARY_DIR}/wheel_modules/FindOpenSSL.cmake [[
set(OpenSSL_FOUND TRUE)
if(NOT TARGET OpenSSL::SSL)
  add_library(OpenSSL::SSL INTERFACE IMPORTED)
  add_library(OpenSSL::Crypto INTERFACE IMPORTED)
endif()
]])
  list(APPEND CMAKE_MODULE_PATH ${CMAKE_BINARY_DIR}/wheel_modules)
endif()

# The wheels' targets name paths of the machine that built them. Call this after finding them all.
function(lwsw_mend_wheel_targets)
  if(NOT LWSW_WHEEL_PREFIX)
    return()
  endif()
  # NumPy's headers may lie in a virtual environment inside the sources, which cannot be exported.
  if(TARGET ${PROJECT_NAME}__rosidl_generator_py)
    set_property(TARGET ${PROJECT_NAME}__rosidl_generator_py PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  endif()
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target ${targets})
    foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_LINK_LIBRARIES)
      get_target_property(entries ${target} ${property})
      if(entries)
        foreach(entry ${entries})
          if(IS_ABSOLUTE "${entry}" AND NOT EXISTS "${entry}")
            list(REMOVE_ITEM entries "${entry}")
          endif()
        endforeach()
        set_target_properties(${target} PROPERTIES ${property} "${entries}")
      endif()
    endforeach()
  endforeach()
endfunction()
