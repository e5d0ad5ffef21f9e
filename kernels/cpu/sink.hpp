#pragma once

#include "kernels/cpu/worker.hpp"

namespace carom::cpu {

/// Adds to a thread's own bins, and to the marks and ranks that all threads share.
template <class Real>
class LaneSink {
 public:
  CAROM_FN explicit LaneSink(const Outputs& outputs) : outputs_(outputs) {}

  CAROM_FN void add(u32 first_bin, const Real& bin, const Real& weight) {
    const Integers bins = integers(bin);
    const Integers weights = integers(weight);
    u64* histogram = outputs_.bins + first_bin;
    CAROM_UNROLL
    for (int i = 0; i < kLanes; ++i) histogram[bins.lane[i]] += static_cast<u32>(weights.lane[i]);
  }

  CAROM_FN void mark(const MaskOf<Real>& mask, const DoubleOf<Real>& member, const Real& row,
                     const Real& column, u32 columns) {
    const Integers bitmaps = integers((member - static_cast<double>(outputs_.first_member)) *
                                      static_cast<double>(outputs_.bitmap_stride));
    const Integers rows = integers(row);
    const Integers places = integers(column);
    const Integers wanted = integers(select(mask, Real(1), Real(0)));
    for (int i = 0; i < kLanes; ++i) {
      const u32 box = static_cast<u32>(rows.lane[i]) * columns + static_cast<u32>(places.lane[i]);
      u32* word = outputs_.marks + bitmaps.lane[i] + box / 32;
      const u32 bit = static_cast<u32>(wanted.lane[i]) << (box % 32);
      // Nearly every box is marked already, and reading it leaves the cache line shared.
      if ((bit & ~__atomic_load_n(word, __ATOMIC_RELAXED)) != 0) {
        __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
      }
    }
  }

  CAROM_FN void count(u32 bin, u32 amount) { outputs_.bins[bin] += amount; }
  CAROM_FN void take_back(u32 bin) { --outputs_.bins[bin]; }

  CAROM_FN void rank(u64 key) {
    if (key <= __atomic_load_n(outputs_.ranks + kRanks - 1, __ATOMIC_RELAXED)) return;
    outputs_.rank(key, [](auto* rank, u64 offered) CAROM_LAMBDA {
      u64 held = 0;
      while (held < offered && !__atomic_compare_exchange_n(rank, &held, offered, false,
                                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      }
      return held;
    });
  }

  CAROM_FN double* record_of(double member) const { return outputs_.record_of(member); }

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

  Outputs outputs_;
};

}  // namespace carom::cpu
