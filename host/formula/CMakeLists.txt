find_path(PEGTL_INCLUDE_DIR tao/pegtl.hpp REQUIRED)

add_library(carom_formula STATIC builder.cpp derivative.cpp evaluate.cpp expansion.cpp graph.cpp
  interval.cpp parse.cpp steps.cpp)
target_include_directories(carom_formula SYSTEM PRIVATE "${PEGTL_INCLUDE_DIR}")
target_link_libraries(carom_formula PUBLIC carom_settings PRIVATE carom_io)
