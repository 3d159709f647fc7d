cmake_minimum_required(VERSION 3.18)
project(feed_forward_controller LANGUAGES CXX)

find_package(lwsw REQUIRED)

add_executable(feed_forward_controller main.cpp)
target_link_libraries(feed_forward_controller PRIVATE lwsw::lwsw)
install(TARGETS feed_forward_controller DESTINATION lib/feed_forward_controller)
