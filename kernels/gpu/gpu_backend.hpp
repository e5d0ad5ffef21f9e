#pragma once

#include "kernels/backend.hpp"
#include "kernels/gpu/device.hpp"

namespace carom::gpu {

/// Keeps a pool of members on a device, which all tasks share. Once there are no new ones to take
/// the place of those that end, the rest are packed together after each launch.
class GpuBackend : public Backend {
 public:
  /// `chunk` is the size of the pool; 0 lets the back end choose.
  explicit GpuBackend(std::unique_ptr<Device> device, u64 chunk = 0)
      : device_(std::move(device)), chunk_(chunk) {}

  std::string name() const override { return "gpu (" + device_->name() + ")"; }
  void advance(std::span<Parcel* const> parcels, const Progress& progress) override;

 private:
  std::unique_ptr<Device> device_;
  u64 chunk_;
};

}  // namespace carom::gpu
