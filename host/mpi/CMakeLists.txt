add_executable(carom-mpi main.cpp mpi_post.cpp)
target_link_libraries(carom-mpi PRIVATE carom::carom MPI::MPI_CXX)
