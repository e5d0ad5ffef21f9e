find_package(cxxopts 3 REQUIRED)

add_library(carom_cli STATIC arguments.cpp bench.cpp commands.cpp progress_line.cpp)
target_link_libraries(carom_cli PUBLIC carom_analysis carom_report carom_io
                                PRIVATE cxxopts::cxxopts nlohmann_json::nlohmann_json)

add_executable(carom main.cpp)
target_link_libraries(carom PRIVATE carom_cli carom_standalone)
