#pragma once

#include "host/engine/backends.hpp"
#include "host/engine/post.hpp"

namespace carom {

/// MPI, from its start to its end. Its errors end all ranks, with its own message.
class MpiPost : public engine::Post {
 public:
  MpiPost();
  MpiPost(const MpiPost&) = delete;
  MpiPost& operator=(const MpiPost&) = delete;
  ~MpiPost() override;

  int rank() const { return rank_; }
  int ranks() const { return ranks_; }
  engine::Neighbours neighbours() const { return neighbours_; }

  void send(const Address& to, const std::string& message) override;
  std::optional<std::string> poll(const Address& from) override;

 private:
  int rank_ = 0, ranks_ = 1;
  engine::Neighbours neighbours_;
};

}  // namespace carom
