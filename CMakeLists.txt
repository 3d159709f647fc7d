# Serves colcon, and pip through setup.py.
cmake_minimum_required(VERSION 3.20)
project(lwsw_ros LANGUAGES C CXX)

option(LWSW_ROS "Build the ROS interfaces and threads" ON)

find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
include(cmake/python_wheels.cmake)
if(LWSW_ROS)
  find_package(ament_cmake REQUIRED)
endif()
find_package(pybind11 CONFIG REQUIRED)

add_subdirectory(cpp)

function(lwsw_add_module name)
  pybind11_add_module(${name} NO_EXTRAS ${ARGN})
  lwsw_configure(${name})
  # Bindings hold no hot loops, and this halves their build time.
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE lwsw)
endfunction()

file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(FILTER bindings EXCLUDE REGEX "ros_module.cpp$")
lwsw_add_module(_core ${bindings})

if(LWSW_ROS)
  include(cmake/ros_parts.cmake)
endif()
if(NOT PYTHON_INSTALL_DIR)
  set(PYTHON_INSTALL_DIR lib/python/site-packages)
endif()

# After the interfaces, which share this folder: our __init__.py must replace their empty one.
install(DIRECTORY lwsw_ros/ DESTINATION ${PYTHON_INSTALL_DIR}/lwsw_ros
  PATTERN __pycache__ EXCLUDE PATTERN *.so EXCLUDE)
install(TARGETS _core DESTINATION ${PYTHON_INSTALL_DIR}/lwsw_ros)
install(DIRECTORY config launch DESTINATION share/lwsw_ros PATTERN __pycache__ EXCLUDE)

if(LWSW_ROS)
  ament_package(CONFIG_EXTRAS cmake/lwsw_ros-extras.cmake)
endif()
