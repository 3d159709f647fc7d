# The benchmarks' compiled programs, built against the installed package.
cmake_minimum_required(VERSION 3.20)
project(lwsw_benchmarks LANGUAGES C CXX)

find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Embed)
include(../../cmake/python_wheels.cmake)
foreach(package lwsw_ros rcl sensor_msgs std_srvs)
  find_package(${package} REQUIRED)
endforeach()
lwsw_mend_wheel_targets()

add_executable(core_timer core_timer.cpp)
target_link_libraries(core_timer PRIVATE lwsw::lwsw)

add_executable(robot robot.cpp)
target_link_options(robot PRIVATE LINKER:--as-needed LINKER:--allow-shlib-undefined)
target_link_libraries(robot PRIVATE rcl::rcl lwsw::lwsw lwsw_ros::lwsw_ros__rosidl_typesupport_cpp
  sensor_msgs::sensor_msgs__rosidl_typesupport_cpp std_srvs::std_srvs__rosidl_typesupport_cpp)
# The wheels' type supports load their Python bindings.
target_link_libraries(robot PRIVATE -Wl,--no-as-needed Python3::Python)
