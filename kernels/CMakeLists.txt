add_library(carom_kernels STATIC
  backend.cpp parcel.cpp tally.cpp
  cpu/cpu_backend.cpp cpu/portable.cpp cpu/portable_flow.cpp cpu/portable_tree.cpp
  cpu/portable_world.cpp cpu/thread_queue.cpp
  gpu/device_tasks.cpp gpu/flow_source.cpp gpu/gpu_backend.cpp gpu/kernel_cache.cpp gpu/pool.cpp
  gpu/source.cpp gpu/tree_source.cpp gpu/world_source.cpp)
target_link_libraries(carom_kernels PUBLIC carom_settings)
# Programs choose between the static and the shared OpenMP runtime when they link.
target_compile_options(carom_kernels PUBLIC $<$<COMPILE_LANGUAGE:CXX>:${OpenMP_CXX_FLAGS}>)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CAROM_SANITIZE)
  target_sources(carom_kernels PRIVATE
    cpu/avx2.cpp cpu/avx2_flow.cpp cpu/avx2_tree.cpp cpu/avx2_world.cpp
    cpu/avx512.cpp cpu/avx512_flow.cpp cpu/avx512_tree.cpp)
  set(avx2 -mavx2 -mfma -mbmi -mbmi2)
  set_source_files_properties(cpu/avx2_world.cpp PROPERTIES COMPILE_OPTIONS "${avx2}")
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Keep packs in registers, and order their operations so that few spill: 10% in all.
    list(APPEND avx2 --param=sra-max-scalarization-size-Ospeed=8192 -fschedule-insns -fsched-pressure)
  endif()
  set(avx512 ${avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl -mprefer-vector-width=512)
  set_source_files_properties(cpu/avx2.cpp cpu/avx2_flow.cpp cpu/avx2_tree.cpp
    PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(cpu/avx512.cpp cpu/avx512_flow.cpp cpu/avx512_tree.cpp
    PROPERTIES COMPILE_OPTIONS "${avx512}")
endif()

file(GLOB_RECURSE physics CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/carom/*/*.hpp")
carom_embed(carom_kernels physics_headers "${PROJECT_SOURCE_DIR}/include" ${physics})
carom_embed(carom_kernels kernel_headers "${PROJECT_SOURCE_DIR}"
  "${CMAKE_CURRENT_SOURCE_DIR}/gpu/kernel.cuh" "${CMAKE_CURRENT_SOURCE_DIR}/gpu/launch.hpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/gpu/world_kernel.cuh")

if(CAROM_HAS_CUDA)
  target_sources(carom_kernels PRIVATE gpu/collectives.cu gpu/cuda_device.cpp gpu/nvrtc.cpp)
  target_link_libraries(carom_kernels PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set_property(SOURCE gpu/nvrtc.cpp PROPERTY COMPILE_DEFINITIONS
    CAROM_NVRTC_NAME="libnvrtc.so.${CUDAToolkit_VERSION_MAJOR}"
    CAROM_NVRTC_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
else()
  target_sources(carom_kernels PRIVATE gpu/no_cuda.cpp)
endif()
