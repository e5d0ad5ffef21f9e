add_library(carom_io STATIC cells.cpp columns.cpp csv.cpp csv_layout.cpp file.cpp npy.cpp suggest.cpp)
target_link_libraries(carom_io PUBLIC carom_settings)
