#pragma once

#include "kernels/cpu/worker.hpp"

namespace carom::cpu {

/// Adds to a thread's own histograms, and marks the bitmaps that all threads share.
template <class Real>
class LaneSink {
 public:
  CAROM_FN explicit LaneSink(const Worker& worker)
      : bins_(worker.bins),
        marks_(worker.marks),
        first_member_(static_cast<double>(worker.first_member)),
        bitmap_stride_(static_cast<double>(worker.bitmap_stride)) {}

  CAROM_FN void add(u32 first_bin, const Real& bin, const Real& weight) {
    const Integers bins = integers(bin);
    const Integers weights = integers(weight);
    u64* histogram = bins_ + first_bin;
    CAROM_UNROLL
    for (int i = 0; i < kLanes; ++i) histogram[bins.lane[i]] += static_cast<u32>(weights.lane[i]);
  }

  CAROM_FN void mark(const MaskOf<Real>& mask, const DoubleOf<Real>& member, const Real& row,
                     const Real& column, u32 columns) {
    const Integers bitmaps = integers((member - first_member_) * bitmap_stride_);
    const Integers rows = integers(row);
    const Integers places = integers(column);
    const Integers wanted = integers(select(mask, Real(1), Real(0)));
    for (int i = 0; i < kLanes; ++i) {
      const u32 box = static_cast<u32>(rows.lane[i]) * columns + static_cast<u32>(places.lane[i]);
      u32* word = marks_ + bitmaps.lane[i] + box / 32;
      const u32 bit = static_cast<u32>(wanted.lane[i]) << (box % 32);
      // Nearly every box is marked already, and reading it leaves the cache line shared.
      if ((bit & ~__atomic_load_n(word, __ATOMIC_RELAXED)) != 0) {
        __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
      }
    }
  }

 private:
  static constexpr int kLanes = Lanes<Real>::kCount;

  struct Integers {
    int lane[kLanes];
  };

  template <class Numbers>
  static CAROM_FN Integers integers(const Numbers& numbers) {
    Integers result;
    for (int i = 0; i < kLanes; ++i) result.lane[i] = static_cast<int>(lane(numbers, i));
    return result;
  }

  u64* bins_;
  u32* marks_;
  double first_member_;
  double bitmap_stride_;
};

}  // namespace carom::cpu
