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
  set(CMAKE_CUDA_STANDARD 20)  # The newest that nvcc and NVRTC have.
  # Only the reductions are compiled ahead of time. Their PTX serves every GPU from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "For the code that nvcc compiles")
  enable_language(CUDA)
  # nvcc may need an older GCC, whose C++ library must not take the place of the newer one.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX /gcc/)
  message(STATUS "carom: building for CPU and GPU, with CUDA ${CUDAToolkit_VERSION}")
else()
  message(STATUS "carom: building for the CPU only, without a CUDA toolkit (12.0 or later)")
endif()
