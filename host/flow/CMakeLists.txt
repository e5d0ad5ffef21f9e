add_library(carom_flow STATIC cover.cpp equations.cpp faces.cpp program.cpp survey.cpp)
target_link_libraries(carom_flow PUBLIC carom_table)
