add_library(carom_report STATIC csv.cpp folder.cpp json.cpp load.cpp sweep.cpp text.cpp)
target_link_libraries(carom_report PUBLIC carom_settings
  PRIVATE carom_io $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
