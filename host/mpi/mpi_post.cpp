#include "host/mpi/mpi_post.hpp"

#include <mpi.h>

#include <iostream>
#include <utility>

namespace carom {
namespace {

/// MPI counts in an int. So a message goes in blocks of this size, and then one that is smaller.
constexpr std::size_t kBlockBytes = std::size_t{1} << 30;

}  // namespace

MpiPost::MpiPost() {
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threading);
  if (threading != MPI_THREAD_MULTIPLE) {
    std::cerr << "carom: this MPI was built without MPI_THREAD_MULTIPLE\n";
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks_);

  MPI_Comm machine = MPI_COMM_NULL;
  int own = 0;
  int count = 1;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &own);
  MPI_Comm_size(machine, &count);
  MPI_Comm_free(&machine);
  neighbours_ = {static_cast<unsigned>(own), static_cast<unsigned>(count)};
}

MpiPost::~MpiPost() { MPI_Finalize(); }

void MpiPost::send(const Address& to, const std::string& message) {
  for (std::size_t sent = 0; sent <= message.size(); sent += kBlockBytes) {
    MPI_Send(message.data() + sent, static_cast<int>(std::min(message.size() - sent, kBlockBytes)),
             MPI_BYTE, to.rank, to.line, MPI_COMM_WORLD);
  }
}

std::optional<std::string> MpiPost::poll(const Address& from) {
  int has_come = 0;
  MPI_Iprobe(from.rank, from.line, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
  if (has_come == 0) return std::nullopt;
  std::string message;
  for (int bytes = kBlockBytes; std::cmp_equal(bytes, kBlockBytes);) {
    MPI_Status status;
    MPI_Probe(from.rank, from.line, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    const std::size_t before = message.size();
    message.resize(before + bytes);
    MPI_Recv(message.data() + before, bytes, MPI_BYTE, from.rank, from.line, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  return message;
}

}  // namespace carom
