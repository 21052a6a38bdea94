cmake_minimum_required(VERSION 3.16)
project(roadseg_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)

set(message_packages builtin_interfaces geometry_msgs sensor_msgs std_msgs)
foreach(package IN LISTS message_packages)
  find_package(${package} REQUIRED)
endforeach()

file(GLOB interfaces RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${message_packages})

# ament_python_install_package would clash with the Python package that rosidl generates.
install(DIRECTORY roadseg_ros/ DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME}
  PATTERN "*.pyc" EXCLUDE PATTERN "__pycache__" EXCLUDE)
install(DIRECTORY models DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME})
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
install(PROGRAMS scripts/entry/segmenter scripts/entry/mapper DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS scripts/entry/roadseg DESTINATION bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
