add_library(carom_io STATIC
  cells.cpp columns.cpp csv.cpp csv_layout.cpp durable.cpp dxf.cpp file.cpp npy.cpp suggest.cpp)
target_include_directories(carom_io SYSTEM PRIVATE ${DXF_INCLUDE_DIRS})
target_compile_options(carom_io PRIVATE ${OpenMP_CXX_FLAGS})
target_link_libraries(carom_io PUBLIC carom_settings)
