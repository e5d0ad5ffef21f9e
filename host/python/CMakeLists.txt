find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS arrays.cpp module.cpp pictures.cpp results.cpp)
# The static cairo and OpenMP runtime cannot enter a shared library.
target_link_libraries(_core PRIVATE carom_cli OpenMP::OpenMP_CXX ${CAROM_SHARED_LIBRARIES})
# The system's C++ library may be older than the compiler.
target_link_options(_core PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
# They come before the archives that use them.
target_link_options(_core PRIVATE LINKER:--no-as-needed)

# With build/python on its path, Python imports the package without installing it.
set(package "${PROJECT_BINARY_DIR}/python/carom")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB sources CONFIGURE_DEPENDS carom/*.py*)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK "${source}" "${package}/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS _core DESTINATION carom COMPONENT python)
  install(TARGETS carom DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
endif()
