# The program, the headers and a CMake package; and with CPack, a .deb of them.

include(CMakePackageConfigHelpers)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/carom")

install(TARGETS carom)
if(CAROM_MPI)
  install(TARGETS carom-mpi COMPONENT mpi EXCLUDE_FROM_ALL)
endif()
install(DIRECTORY include/carom TYPE INCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(targets ${CAROM_PARTS} kernels settings standalone library)
list(TRANSFORM targets PREPEND carom_)
install(TARGETS ${targets} EXPORT carom ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/carom")
install(EXPORT carom NAMESPACE carom:: FILE carom-targets.cmake DESTINATION "${package}")
configure_file(cmake/carom-config.cmake.in carom-config.cmake @ONLY)
write_basic_package_version_file(carom-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/carom-config.cmake"
  "${PROJECT_BINARY_DIR}/carom-config-version.cmake" cmake/Obstacle.cmake cmake/obstacle.cpp.in
  DESTINATION "${package}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The carom developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_PACKAGE_DESCRIPTION "The program, and its C++ library with a CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only to link against the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libcairo2-dev, libdxflib-dev, libgif-dev")
include(CPack)
