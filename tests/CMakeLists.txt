find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
if(NOT CAROM_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX nvrtc_test)
endif()
add_executable(carom_tests ${sources})
target_link_libraries(carom_tests PRIVATE
  carom::carom GTest::gmock_main nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# The tests spend their time in the library, and compile twice as fast like this.
target_compile_options(carom_tests PRIVATE $<IF:$<BOOL:${CAROM_SANITIZE}>,-O0,-O1>)
target_compile_definitions(carom_tests PRIVATE CAROM_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
carom_unite(carom_tests)
add_dependencies(carom_tests carom half_disk)
carom_add_obstacle(carom_tests ../examples/half_disk/half_disk.hpp)
carom_add_obstacle(carom_tests support/rough_disk.hpp)

# With its data inside, the program runs on any machine that it is copied to.
file(GLOB data CONFIGURE_DEPENDS data/*.json)
carom_embed(carom_tests reference_data "${CMAKE_CURRENT_SOURCE_DIR}/data" ${data})

carom_embed(carom_tests study_page "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/docs/studies.md")

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/box/*" "${PROJECT_SOURCE_DIR}/examples/pool/*")
carom_embed(carom_tests examples "${PROJECT_SOURCE_DIR}/examples" ${examples})

if(CAROM_PYTHON)
  add_test(NAME Python WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${Python_EXECUTABLE}" -m pytest -q -p no:cacheprovider)
endif()
add_test(NAME Installation COMMAND "${PROJECT_SOURCE_DIR}/scripts/try-installation" cmake deb)

gtest_discover_tests(carom_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
