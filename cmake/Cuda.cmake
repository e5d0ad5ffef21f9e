# Sets CAROM_HAS_CUDA, and enables the language if there is a toolkit that can build carom.

set(CAROM_HAS_CUDA OFF)
if(CAROM_CUDA)
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(CAROM_HAS_CUDA ON)
  endif()
endif()

if(CAROM_HAS_CUDA)
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  set(CMAKE_CUDA_STANDARD 20)
  # Only the reductions are compiled ahead of time. Their PTX serves every GPU from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "For the code that nvcc compiles")
  enable_language(CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)  # These do not know that nvcc has C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  message(STATUS "carom: building for CPU and GPU, with CUDA ${CUDAToolkit_VERSION}")
else()
  message(STATUS "carom: building for the CPU only, without a CUDA toolkit (12.0 or later)")
endif()
