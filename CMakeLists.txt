cmake_minimum_required(VERSION 4.4)
project(carom VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Ensembles of billiards, on GPUs and CPUs")

option(CAROM_CUDA "Build the GPU back end, if there is a CUDA toolkit" ON)
option(CAROM_PYTHON "Build the Python package, which needs nanobind" OFF)
option(CAROM_MPI "Build carom-mpi, which needs Open MPI" OFF)
option(CAROM_UNITY "Compile many files as one: faster from scratch, slower after an edit" ON)
option(CAROM_SANITIZE "Build the portable target with sanitizers, and the fuzzers" OFF)
option(CAROM_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "carom needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The same objects go into programs and into Python's module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

include(GNUInstallDirs)
include(cmake/Sanitize.cmake)
include(cmake/Cuda.cmake)
include(cmake/Embed.cmake)
include(cmake/Libraries.cmake)
include(cmake/Obstacle.cmake)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# What every target shares.
add_library(carom_settings INTERFACE)
target_include_directories(carom_settings INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(carom_settings INTERFACE $<BUILD_INTERFACE:fmt::fmt-header-only>)
# A product is fused only where the source says fma: equal bits on every target depend on it.
set(flags -ffp-contract=off -fno-math-errno)
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers
             $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # It misreads std::variant.
target_compile_options(carom_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${flags}>" "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:${warnings}>>")

# Programs need only libc and libm, so that they can be copied to a cluster or a bare GPU machine.
add_library(carom_standalone INTERFACE)
if(CAROM_SANITIZE)
  target_link_libraries(carom_standalone INTERFACE OpenMP::OpenMP_CXX ${CAROM_SHARED_LIBRARIES})
else()
  target_link_libraries(carom_standalone INTERFACE -static-libstdc++ -static-libgcc -l:libgomp.a
    "${CAROM_STATIC_LIBRARIES}")
endif()

# Most of a small file's time goes into its headers, for the compiler and for clang-tidy alike.
function(carom_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CAROM_UNITY} UNITY_BUILD_BATCH_SIZE 20)
endfunction()

add_subdirectory(kernels)
set(CAROM_PARTS io formula scene table flow engine reference analysis report plot cli)
foreach(part IN LISTS CAROM_PARTS)
  add_subdirectory(host/${part})
  carom_unite(carom_${part})
endforeach()
if(CAROM_SANITIZE)
  # These would take longer to optimise than they run in the tests.
  foreach(part analysis report plot cli)
    target_compile_options(carom_${part} PRIVATE -O0)
  endforeach()
endif()
add_subdirectory(bench)
if(CAROM_PYTHON)
  add_subdirectory(host/python)
endif()
if(CAROM_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_subdirectory(host/mpi)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/Install.cmake)
endif()

if(CAROM_TESTS)
  enable_testing()
  add_subdirectory(examples/half_disk)
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
