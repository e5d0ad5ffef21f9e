#include <csignal>

#include "host/cli/commands.hpp"
#include "host/engine/cluster.hpp"
#include "host/mpi/mpi_post.hpp"

int main(int argc, char** argv) {
  carom::MpiPost post;
  if (post.rank() == 0) {
    carom::engine::Cluster cluster(post, post.ranks(), post.neighbours());
    return carom::cli::execute({argv + 1, argv + argc}, &cluster);
  }
  // A scheduler signals every rank, and rank 0 then needs the others' members for its checkpoint.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  carom::engine::serve_cluster(post, post.neighbours());
}
