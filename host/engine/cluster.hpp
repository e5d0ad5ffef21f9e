#pragma once

#include "host/engine/backends.hpp"
#include "host/engine/post.hpp"

namespace carom::engine {

/// The processes of a run, as rank 0 sees them. It alone reads and writes files.
class Cluster {
 public:
  Cluster(Post& post, int ranks, Neighbours neighbours)
      : post_(post), ranks_(ranks), neighbours_(neighbours) {}
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  /// Sends the others home.
  ~Cluster();

  /// The back ends of all ranks. Throws InputError, which names the rank.
  Backends open(Request request, std::vector<std::string>& warnings);

 private:
  Post& post_;
  int ranks_;
  Neighbours neighbours_;
};

/// All that the other ranks do.
void serve_cluster(Post& post, const Neighbours& neighbours);

}  // namespace carom::engine
