cmake_minimum_required(VERSION 3.18)
project(lwsw_ros LANGUAGES C CXX)

option(LWSW_ROS "Build the ROS interfaces and threads" ON)

add_subdirectory(cpp)

find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

function(lwsw_add_module name)
  pybind11_add_module(${name} NO_EXTRAS ${ARGN})
  lwsw_configure(${name})
  # Bindings hold no hot loops, and this halves their build time.
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE lwsw)
endfunction()

file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
lwsw_add_module(_core ${bindings})
