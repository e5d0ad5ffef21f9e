# The textbook kernel, with the flags that a researcher would give it. `carom bench` runs these.
add_executable(textbook_cpu baselines/textbook_cpu.cpp)
target_compile_options(textbook_cpu PRIVATE -O3 -march=native
  $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)  # It misreads the copy of a vector.
target_link_libraries(textbook_cpu PRIVATE carom_standalone)

if(CAROM_HAS_CUDA)
  add_executable(textbook_gpu baselines/textbook_billiard.cu)
  target_link_libraries(textbook_gpu PRIVATE carom_standalone)
endif()

if(CAROM_TESTS)
  add_executable(library_call EXCLUDE_FROM_ALL library_call.cpp)
  target_link_libraries(library_call PRIVATE carom::carom)
  if(CAROM_HAS_CUDA)
    add_executable(compile_kernels EXCLUDE_FROM_ALL compile_kernels.cpp)
    target_link_libraries(compile_kernels PRIVATE carom::carom)
  endif()
endif()
