# carom_add_obstacle(<program> <header>)
#
# Makes the obstacle that the header defines a scene `type` in that program.
function(carom_add_obstacle target header)
  cmake_path(ABSOLUTE_PATH header NORMALIZE)
  string(MD5 name "${header}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/obstacle_${name}.cc")
  file(READ "${header}" text)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/obstacle.cpp.in" "${source}" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(${target} PRIVATE carom::carom)
endfunction()
