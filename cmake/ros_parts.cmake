# The interfaces, the rcl threads and the executables.
foreach(package rosidl_default_generators rcl std_msgs trajectory_msgs)
  find_package(${package} REQUIRED)
endforeach()

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/Model.msg msg/Residual.msg msg/Status.msg
  srv/ModelFile.srv srv/Predict.srv srv/PredictTrajectory.srv
  DEPENDENCIES std_msgs trajectory_msgs)
rosidl_get_typesupport_target(interfaces ${PROJECT_NAME} rosidl_typesupport_cpp)
ament_export_dependencies(rosidl_default_runtime)

file(GLOB ros_sources CONFIGURE_DEPENDS cpp/ros/*.cpp)
lwsw_add_module(_ros cpp/bindings/ros_module.cpp ${ros_sources})
target_include_directories(_ros PRIVATE cpp/ros)
target_link_libraries(_ros PRIVATE rcl::rcl ${interfaces})
# Each ROS target drags in every type support of every dependency.
target_link_options(_ros PRIVATE LINKER:--as-needed)
install(TARGETS _ros DESTINATION ${PYTHON_INSTALL_DIR}/lwsw_ros)

foreach(module nodes.learner nodes.player nodes.predictor cli.main)
  string(REPLACE "nodes." "" name ${module})
  string(REPLACE "cli.main" "lwsw" name ${name})
  configure_file(cmake/executable.in executables/${name} @ONLY USE_SOURCE_PERMISSIONS)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/executables/${name} DESTINATION lib/lwsw_ros)
endforeach()
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/executables/lwsw DESTINATION bin)

if(BUILD_TESTING OR NOT DEFINED BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  # From the build folder, so that the sources do not shadow the installed package.
  ament_add_pytest_test(pytest ${CMAKE_CURRENT_SOURCE_DIR}/test TIMEOUT 1800
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

lwsw_mend_wheel_targets()
