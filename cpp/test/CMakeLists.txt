# Each file is a program of its own, which fails by returning non-zero.
file(GLOB tests CONFIGURE_DEPENDS test_*.cpp)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  lwsw_configure(${name})
  target_link_libraries(${name} PRIVATE lwsw)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
