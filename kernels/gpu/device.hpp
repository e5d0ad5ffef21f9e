#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/gpu/launch.hpp"

namespace carom::gpu {

/// Device memory, freed with its last owner.
using Buffer = std::shared_ptr<void>;

/// What the launch loop asks of a GPU. The tests stand a CPU in for one.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  /// Makes it the device of the calling thread. This comes before all that follows.
  virtual void select() = 0;

  virtual std::size_t free_bytes() const = 0;
  /// Filled with zeros. Throws std::runtime_error if there is too little memory.
  virtual Buffer allocate(std::size_t bytes) = 0;
  virtual void upload(void* to, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, const void* from) = 0;

  template <class T>
  Buffer copy_of(std::span<const T> values) {
    Buffer buffer = allocate(values.size_bytes());
    upload(buffer.get(), std::as_bytes(values));
    return buffer;
  }

  /// Makes this the kernel that `launch` runs.
  virtual void load(const std::string& source) = 0;
  virtual u32 shared_bins() const = 0;
  virtual void launch(const Launch& launch, const void* settings, const void* table) = 0;

  /// Sums the pulses of a launch.
  virtual Pulse reduce(const Launch& launch) = 0;
  /// Writes the launch's slots to `sorted`, those of running members first.
  virtual void partition(const Launch& launch, u32* sorted) = 0;
};

struct Survey {
  std::vector<std::string> gpus;
  std::string why_none;
  /// True where there may well be a GPU, and something keeps it from use.
  bool is_fault = false;

  bool suggests_a_gpu() const { return !gpus.empty() || is_fault; }
};

Survey survey();
/// Throws std::runtime_error, with the cause, if it cannot be used.
std::unique_ptr<Device> open_device(int index);

}  // namespace carom::gpu
