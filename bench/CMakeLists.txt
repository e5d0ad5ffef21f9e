# The textbook kernel, with the flags that a researcher would give it. `carom bench` runs these.
set(textbook "${CMAKE_CURRENT_SOURCE_DIR}/baselines/textbook_billiard.cu")

file(CONFIGURE OUTPUT textbook_cpu.cpp CONTENT "#include \"${textbook}\"\n")
add_executable(textbook_cpu "${CMAKE_CURRENT_BINARY_DIR}/textbook_cpu.cpp")
target_compile_options(textbook_cpu PRIVATE -O3 -march=native)
target_link_libraries(textbook_cpu PRIVATE carom_standalone)

if(CAROM_HAS_CUDA)
  add_executable(textbook_gpu "${textbook}")
  target_link_libraries(textbook_gpu PRIVATE carom_standalone)
endif()
