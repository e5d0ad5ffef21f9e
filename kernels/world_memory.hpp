#pragma once

#include "carom/spheres/world.hpp"
#include "kernels/cpu/worker.hpp"
#include "kernels/model.hpp"

namespace carom {

/// Room in host memory for one of a model's worlds at a time.
class WorldMemory {
 public:
  explicit WorldMemory(const Model& model)
      : WorldMemory(model, spheres::bytes_of_world(*model.world)) {}
  WorldMemory(const Model& model, u64 bytes)
      : lines_(bytes / sizeof(CacheLine) + 1),
        world_{model.world.get(), model.numbers.data(), lines_.front().bytes} {}
  WorldMemory(const WorldMemory&) = delete;
  WorldMemory& operator=(const WorldMemory&) = delete;

  const cpu::HostWorld& world() const { return world_; }
  /// Sets up a member's balls, to see whether they fit.
  spheres::Misfit try_start(u64 member) const;

 private:
  struct alignas(64) CacheLine {
    char bytes[64];
  };

  std::vector<CacheLine> lines_;
  cpu::HostWorld world_;
};

}  // namespace carom
