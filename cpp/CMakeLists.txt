# The library `lwsw`. It builds alone: cmake -S cpp -B build/cpp
cmake_minimum_required(VERSION 3.18)
project(lwsw LANGUAGES CXX)

option(LWSW_TESTS "Build the C++ tests" OFF)
option(LWSW_WERROR "Treat warnings as errors" OFF)
set(LWSW_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)

function(lwsw_configure target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF)
  target_compile_features(${target} PUBLIC cxx_std_17)
  # No -ffast-math: the guards rely on NaN and infinity. Sums vectorise with `#pragma omp simd`.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-psabi -fopenmp-simd
    -fno-math-errno -fno-trapping-math -ffp-contract=fast $<$<BOOL:${LWSW_WERROR}>:-Werror>)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(lwsw STATIC ${sources})
lwsw_configure(lwsw)
target_include_directories(lwsw PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# Public headers include no Eigen, so users of the library need none.
target_include_directories(lwsw SYSTEM PRIVATE
  $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(lwsw PUBLIC Threads::Threads)
if(LWSW_SANITIZE)
  target_compile_definitions(lwsw PUBLIC LWSW_NO_DISPATCH)
  target_compile_options(lwsw PUBLIC -fsanitize=${LWSW_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(lwsw PUBLIC -fsanitize=${LWSW_SANITIZE})
endif()

install(TARGETS lwsw EXPORT lwsw ARCHIVE DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(EXPORT lwsw NAMESPACE lwsw:: FILE lwswTargets.cmake DESTINATION share/lwsw/cmake)
install(FILES cmake/lwswConfig.cmake DESTINATION share/lwsw/cmake)

if(LWSW_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
