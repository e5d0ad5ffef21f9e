# Each NAME.cpp here is a target fuzz_NAME. Without CAROM_SANITIZE it is only there for clang-tidy.

set(needs_checkpoint carom_analysis)
set(needs_csv carom_io)
set(needs_dxf carom_io)
set(needs_npy carom_io)
set(needs_formula carom_formula)
set(needs_scene carom_engine)

if(CAROM_SANITIZE)
  # The code whose branches guide the fuzzers.
  foreach(part io formula scene table flow)
    target_compile_options(carom_${part} PRIVATE -fsanitize=fuzzer-no-link -gline-tables-only)
  endforeach()
  foreach(part io formula)
    target_compile_options(carom_${part} PRIVATE -fsanitize=null,alignment,pointer-overflow)
  endforeach()
  set_property(SOURCE ../host/engine/checkpoint.cpp ../host/engine/agenda.cpp
    TARGET_DIRECTORY carom_engine APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  # Geometry compares no magic words, and tracing its comparisons would slow the tests.
  foreach(part table flow)
    target_compile_options(carom_${part} PRIVATE -fno-sanitize-coverage=trace-cmp)
  endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(CAROM_SANITIZE)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL "${source}")
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${needs_${name}} carom_standalone)
endforeach()
