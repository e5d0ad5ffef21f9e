add_library(carom_reference STATIC reference.cpp)
target_link_libraries(carom_reference PUBLIC carom_table)
