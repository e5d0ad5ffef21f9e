#pragma once

#include "carom/math/scalar.hpp"

namespace carom {

/// Deals out the arrays of a member whose size is known only at run time.
class Arena {
 public:
  static constexpr u64 kAlignment = 32;

  /// Without memory, it only counts.
  CAROM_FN explicit Arena(void* memory) : memory_(static_cast<char*>(memory)) {}

  template <class T>
  CAROM_FN T* take(int count) {
    used_ = (used_ + alignof(T) - 1) / alignof(T) * alignof(T);
    char* const first = memory_ == nullptr ? nullptr : memory_ + used_;
    used_ += (sizeof(T) * static_cast<u64>(count) + kAlignment - 1) / kAlignment * kAlignment;
    return reinterpret_cast<T*>(first);
  }
  CAROM_FN u64 used() const { return used_; }

 private:
  char* memory_;
  u64 used_ = 0;
};

}  // namespace carom
