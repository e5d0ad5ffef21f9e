#pragma once

#include <stop_token>

#include "host/engine/post.hpp"
#include "kernels/backend.hpp"

namespace carom::engine {

/// Waits without keeping a core busy. Gives none if it is stopped.
std::optional<std::string> wait_for(Post& post, const Post::Address& from,
                                    const std::stop_token& stop = {});

/// A back end that another process serves. That needs no files, as it is sent the models.
class RemoteBackend : public Backend {
 public:
  RemoteBackend(Post& post, Post::Address server, std::string name)
      : post_(post), server_(server), name_(std::move(name)) {}

  std::string name() const override { return name_; }
  void advance(std::span<Parcel* const> parcels, const Progress& progress) override;

 private:
  Post& post_;
  Post::Address server_;
  std::string name_;
};

/// Does the work of a RemoteBackend until it is stopped.
void serve(Backend& backend, Post& post, const Post::Address& client, const std::stop_token& stop);

}  // namespace carom::engine
