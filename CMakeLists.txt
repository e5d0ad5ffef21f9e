cmake_minimum_required(VERSION 3.22)
project(carom VERSION 0.1.0 LANGUAGES CXX)

option(CAROM_CUDA "Build the GPU back end, if there is a CUDA toolkit" ON)
option(CAROM_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

include(cmake/Cuda.cmake)
include(cmake/Embed.cmake)
include(cmake/Obstacle.cmake)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# What every target shares.
add_library(carom_settings INTERFACE)
target_include_directories(carom_settings INTERFACE include .)
target_link_libraries(carom_settings INTERFACE fmt::fmt-header-only)
# A product is fused only where the source says fma: equal bits on every target depend on it.
set(flags -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers
          $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # It misreads std::variant.
target_compile_options(carom_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")

# Programs need only libc and libm, so that they can be copied to a cluster or a bare GPU machine.
add_library(carom_standalone INTERFACE)
target_link_libraries(carom_standalone INTERFACE -static-libstdc++ -static-libgcc -l:libgomp.a)

add_subdirectory(kernels)
foreach(part io formula scene table flow engine reference analysis report cli)
  add_subdirectory(host/${part})
endforeach()
add_subdirectory(bench)

if(CAROM_TESTS)
  enable_testing()
  add_subdirectory(examples/half_disk)
  add_subdirectory(tests)
endif()
