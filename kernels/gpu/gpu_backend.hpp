#pragma once

#include "kernels/backend.hpp"
#include "kernels/gpu/device.hpp"

namespace carom::gpu {

/// Keeps a pool of members on a device. After each launch, finished members are added to the totals
/// and new ones take their slots.
class GpuBackend : public Backend {
 public:
  /// `chunk` is the size of the pool; 0 lets the back end choose.
  explicit GpuBackend(std::unique_ptr<Device> device, u64 chunk = 0)
      : device_(std::move(device)), chunk_(chunk) {}

  std::string name() const override { return "gpu (" + device_->name() + ")"; }
  Tally run(const Model& model, const MemberRange& members, const Progress& progress) override;

 private:
  std::unique_ptr<Device> device_;
  u64 chunk_;
};

}  // namespace carom::gpu
