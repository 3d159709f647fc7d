<?xml version="1.0"?>
<package format="3">
  <name>feed_forward_controller</name>
  <version>0.1.0</version>
  <description>An example of lwsw's predictor inside a control loop.</description>
  <maintainer email="maintainers@lwsw-ros.example">The lwsw_ros maintainers</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>cmake</buildtool_depend>
  <build_depend>lwsw_ros</build_depend>
  <export>
    <build_type>cmake</build_type>
  </export>
</package>
