# Under CAROM_SANITIZE, all that follows is built with the address and undefined-behaviour sanitizers.

if(NOT CAROM_SANITIZE)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "CAROM_SANITIZE needs Clang, for libFuzzer: see scripts/build-sanitized")
endif()

# The SIMD loops are the portable ones' source, and would take most of the time.
set(CAROM_CUDA OFF)
set(CAROM_PYTHON OFF)
add_compile_definitions(CAROM_PORTABLE_ONLY _GLIBCXX_ASSERTIONS)

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -fno-omit-frame-pointer")
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
# These test each use of a pointer, which doubles the time to compile. The address sanitizer sees most
# of what they would, and fuzz/ turns them on again for the readers of files and formulas.
add_compile_options(-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr,function)
add_link_options(-fsanitize=address,undefined -static-libstdc++)
