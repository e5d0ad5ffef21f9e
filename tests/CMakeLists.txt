file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(carom_tests ${sources})
target_link_libraries(carom_tests PRIVATE
  carom_cli carom_formula carom_standalone GTest::gmock_main nlohmann_json::nlohmann_json)
add_test(NAME carom_tests COMMAND carom_tests)
