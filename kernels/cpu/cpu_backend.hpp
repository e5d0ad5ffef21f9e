#pragma once

#include <vector>

#include "carom/options.hpp"
#include "kernels/backend.hpp"

namespace carom::cpu {

/// The instruction sets that this processor runs, fastest last.
std::vector<Isa> available_isas();
unsigned available_threads();

class CpuBackend : public Backend {
 public:
  /// A chunk of 0 lets the back end choose.
  CpuBackend(Isa isa, unsigned threads, u64 chunk = 0)
      : isa_(isa), threads_(threads), chunk_(chunk) {}

  std::string name() const override;
  void advance(std::span<Parcel* const> parcels, const Progress& progress) override;

 private:
  Isa isa_;
  unsigned threads_;
  u64 chunk_;
};

}  // namespace carom::cpu
