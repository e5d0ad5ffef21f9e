find_package(cxxopts 3 REQUIRED)

add_library(carom_cli STATIC arguments.cpp bench.cpp command_line.cpp commands.cpp interruption.cpp
  progress_line.cpp workloads.cpp)
target_link_libraries(carom_cli PUBLIC carom_plot carom_io
  PRIVATE "$<BUILD_INTERFACE:cxxopts::cxxopts;nlohmann_json::nlohmann_json>")

# What users' programs link.
add_library(carom_library INTERFACE)
target_link_libraries(carom_library INTERFACE carom_cli carom_standalone)
target_compile_features(carom_library INTERFACE cxx_std_23)
set_target_properties(carom_library PROPERTIES EXPORT_NAME carom)
add_library(carom::carom ALIAS carom_library)

add_executable(carom main.cpp)
target_link_libraries(carom PRIVATE carom::carom)
