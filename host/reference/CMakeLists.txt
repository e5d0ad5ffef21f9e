add_library(carom_reference STATIC flow_reference.cpp reference.cpp)
target_link_libraries(carom_reference PUBLIC carom_table)
