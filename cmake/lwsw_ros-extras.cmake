# find_package(lwsw_ros) also gives the library's target, lwsw::lwsw.
include(${CMAKE_CURRENT_LIST_DIR}/../../lwsw/cmake/lwswConfig.cmake)
