#pragma once

#include <limits>
#include <type_traits>
#include <utility>

#include "carom/math/scalar.hpp"

// A Real of many lanes. It spans several vector registers, whose independent work hides the latency
// of a collision. `Isa` supplies the few operations that the compiler's vector types lack.

namespace carom::cpu {

enum class Comparison : unsigned char { kLess, kLessOrEqual, kEqual };

/// A T whose parts are `make(0)`, `make(1)`, ...
template <class T, class Make>
CAROM_FN T by_parts(Make make) {
  T result;
  CAROM_UNROLL
  for (int i = 0; i < T::kParts; ++i) result.part[i] = make(i);
  return result;
}

#define CAROM_PARTS(Type, expression) by_parts<Type>([&](int i) CAROM_LAMBDA { return expression; })

template <class T, int kLanes, class Isa>
struct PackMask {
  using Ops = typename Isa::template Ops<T>;
  static constexpr int kParts = kLanes / Ops::kWidth;

  mutable typename Ops::Mask part[kParts];

  PackMask() = default;
  CAROM_FN explicit PackMask(bool value) {
    CAROM_UNROLL
    for (auto& mask : part) mask = Ops::uniform_mask(value);
  }

  friend CAROM_FN PackMask operator&&(const PackMask& a, const PackMask& b) {
    return CAROM_PARTS(PackMask, a.part[i] & b.part[i]);
  }
  friend CAROM_FN PackMask operator||(const PackMask& a, const PackMask& b) {
    return CAROM_PARTS(PackMask, a.part[i] | b.part[i]);
  }
  friend CAROM_FN PackMask operator!=(const PackMask& a, const PackMask& b) {
    return CAROM_PARTS(PackMask, a.part[i] ^ b.part[i]);
  }
  friend CAROM_FN PackMask operator!(const PackMask& a) { return a != PackMask(true); }

  friend CAROM_FN bool any(const PackMask& a) {
    auto merged = a.part[0];
    CAROM_UNROLL
    for (int i = 1; i < kParts; ++i) merged |= a.part[i];
    return Ops::any(merged);
  }
  friend CAROM_FN bool all(const PackMask& a) { return !any(!a); }

  CAROM_FN u64 bits() const {
    u64 merged = 0;
    CAROM_UNROLL
    for (int i = 0; i < kParts; ++i) merged |= u64{Ops::bits(part[i])} << (i * Ops::kWidth);
    return merged;
  }
  friend CAROM_FN int count(const PackMask& a) { return __builtin_popcountll(a.bits()); }

  template <class Visit>
  friend CAROM_FN void for_each_lane(const PackMask& a, Visit visit) {
    for (u64 rest = a.bits(); rest != 0; rest &= rest - 1) visit(__builtin_ctzll(rest));
  }
};

template <class T, int kLanes, class Isa>
struct Pack {
  using Ops = typename Isa::template Ops<T>;
  using Mask = PackMask<T, kLanes, Isa>;
  using Vector = typename Ops::Vector;
  using Bits = typename Ops::Bits;
  static constexpr int kParts = kLanes / Ops::kWidth;

  // GCC keeps a const local in memory, and copies it piecemeal, unless it has a mutable member.
  mutable typename Ops::Vector part[kParts];

  Pack() = default;
  /// Implicit, so that a table's numbers mix with packs in a formula.
  template <Plain Number>
  CAROM_FN Pack(Number value) {
    CAROM_UNROLL
    for (auto& vector : part) vector = static_cast<T>(value) - typename Ops::Vector{};
  }
  template <class Other>
  CAROM_FN explicit Pack(const Pack<Other, kLanes, Isa>& other) {
    for (int i = 0; i < kLanes; ++i) set_lane(*this, i, static_cast<T>(lane(other, i)));
  }

  friend CAROM_FN T lane(const Pack& a, int i) { return reinterpret_cast<const T*>(a.part)[i]; }
  friend CAROM_FN void set_lane(Pack& a, int i, T value) {
    reinterpret_cast<T*>(a.part)[i] = value;
  }

  /// Fills packs with the numbers of the record that `of_lane` gives for each lane.
  template <int kCount, class OfLane>
  static CAROM_FN void interleave(Pack* packs, OfLane of_lane) {
    constexpr int kPaired = requires { Ops::pairs_at; } ? kCount / 2 * 2 : 0;
    CAROM_UNROLL
    for (int part = 0; part < kParts; ++part) {
      const T* records[Ops::kWidth];
      CAROM_UNROLL
      for (int i = 0; i < Ops::kWidth; ++i)
        records[i] = reinterpret_cast<const T*>(&of_lane(part * Ops::kWidth + i));
      if constexpr (kPaired > 0) {
        CAROM_UNROLL
        for (int word = 0; word < kPaired; word += 2)
          Ops::pairs_at(records, word, packs[word].part[part], packs[word + 1].part[part]);
      }
      CAROM_UNROLL
      for (int word = kPaired; word < kCount; ++word)
        packs[word].part[part] = column_of(records, word, std::make_index_sequence<Ops::kWidth>{});
    }
  }

  template <std::size_t... kLane>
  static CAROM_FN typename Ops::Vector column_of(const T* const* records, int word,
                                                 std::index_sequence<kLane...> /*lanes*/) {
    return typename Ops::Vector{records[kLane][word]...};
  }

  friend CAROM_FN Pack operator-(const Pack& a) { return CAROM_PARTS(Pack, -a.part[i]); }
  friend CAROM_FN Pack operator+(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Pack, a.part[i] + b.part[i]);
  }
  friend CAROM_FN Pack operator-(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Pack, a.part[i] - b.part[i]);
  }
  friend CAROM_FN Pack operator*(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Pack, a.part[i] * b.part[i]);
  }
  friend CAROM_FN Pack operator/(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Pack, a.part[i] / b.part[i]);
  }
  friend CAROM_FN Pack fma(const Pack& a, const Pack& b, const Pack& c) {
    return CAROM_PARTS(Pack, Ops::fma(a.part[i], b.part[i], c.part[i]));
  }
  friend CAROM_FN Pack min(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Pack, Ops::min(a.part[i], b.part[i]));
  }
  friend CAROM_FN Pack max(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Pack, Ops::max(a.part[i], b.part[i]));
  }
  friend CAROM_FN Pack abs(const Pack& a) { return CAROM_PARTS(Pack, Ops::abs(a.part[i])); }
  friend CAROM_FN Pack sqrt(const Pack& a) { return CAROM_PARTS(Pack, Ops::sqrt(a.part[i])); }
  friend CAROM_FN Pack floor(const Pack& a) { return CAROM_PARTS(Pack, Ops::floor(a.part[i])); }

  friend CAROM_FN Mask operator<(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Mask, Ops::template compare<Comparison::kLess>(a.part[i], b.part[i]));
  }
  friend CAROM_FN Mask operator<=(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Mask, Ops::template compare<Comparison::kLessOrEqual>(a.part[i], b.part[i]));
  }
  friend CAROM_FN Mask operator==(const Pack& a, const Pack& b) {
    return CAROM_PARTS(Mask, Ops::template compare<Comparison::kEqual>(a.part[i], b.part[i]));
  }
  friend CAROM_FN Mask operator>(const Pack& a, const Pack& b) { return b < a; }
  friend CAROM_FN Mask operator>=(const Pack& a, const Pack& b) { return b <= a; }
  friend CAROM_FN Mask operator!=(const Pack& a, const Pack& b) { return !(a == b); }

  friend CAROM_FN Pack select(const Mask& mask, const Pack& if_true, const Pack& if_false) {
    return CAROM_PARTS(Pack, Ops::select(mask.part[i], if_true.part[i], if_false.part[i]));
  }
  friend CAROM_FN Pack zero_unless(const Mask& mask, const Pack& a) {
    return CAROM_PARTS(Pack, Ops::zero_unless(mask.part[i], a.part[i]));
  }
  friend CAROM_FN Pack times_sign(const Pack& a, const Pack& sign) {
    return CAROM_PARTS(Pack, Vector(Bits(a.part[i]) ^ (Bits(sign.part[i]) & Bits(-Vector{}))));
  }

  struct Split {
    Pack place, others;
  };
  /// For whole numbers below 2^23: the place of the lowest bit that is set, or 0, and the other
  /// bits.
  friend CAROM_FN Split lowest_bits(const Pack& a) {
    constexpr int kMantissa = std::numeric_limits<T>::digits - 1;
    const Pack magic(u64{1} << kMantissa);
    // The mantissa of this sum holds the bits.
    const Pack biased = max(a, Pack(1)) + magic;
    const Pack others =
        CAROM_PARTS(Pack, Vector(Bits(biased.part[i]) & (Bits(biased.part[i]) - 1))) - magic;
    const Pack lowest = biased - magic - others;
    const Pack exponent =
        CAROM_PARTS(Pack, Vector((Bits(lowest.part[i]) >> kMantissa) | Bits(magic.part[i])));
    return {exponent - (magic + (std::numeric_limits<T>::max_exponent - 1)), others};
  }
};

/// A row number in each lane. It is kept in the low bits of a floating-point number, where the
/// selects of a Pack move it and a permutation reads it, with no conversion.
template <class T, int kLanes, class Isa>
struct PackIndex {
  using Real = Pack<T, kLanes, Isa>;
  using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;

  Real bits;

  PackIndex() = default;
  CAROM_FN explicit PackIndex(const Real& encoded) : bits(encoded) {}
  CAROM_FN explicit PackIndex(int row) : bits(encode(row)) {}

  static CAROM_FN T encode(int row) {
    return bit_cast<T>(bit_cast<Bits>(T{2}) | static_cast<Bits>(row));
  }

  friend CAROM_FN int lane(const PackIndex& a, int i) {
    return static_cast<int>(bit_cast<Bits>(lane(a.bits, i)) ^ bit_cast<Bits>(T{2}));
  }
  friend CAROM_FN void set_lane(PackIndex& a, int i, int row) { set_lane(a.bits, i, encode(row)); }

  friend CAROM_FN typename Real::Mask operator<(const PackIndex& a, const PackIndex& b) {
    return a.bits < b.bits;
  }

  friend CAROM_FN typename Real::Mask operator==(const PackIndex& a, const PackIndex& b) {
    return a.bits == b.bits;
  }
  friend CAROM_FN PackIndex select(const typename Real::Mask& mask, const PackIndex& if_true,
                                   const PackIndex& if_false) {
    return PackIndex(select(mask, if_true.bits, if_false.bits));
  }

  friend CAROM_FN PackIndex next_if(const typename Real::Mask& mask, const PackIndex& a) {
    return PackIndex(a.bits + zero_unless(mask, Real(encode(1) - 2)));
  }

  /// Permutations serve short columns several times faster than a gather.
  friend CAROM_FN Real lookup(const T* column, int rows, const PackIndex& row) {
    using Ops = typename Real::Ops;
    if (rows == 1) return Real(*column);
    if (rows <= Ops::kShortColumn) {
      return CAROM_PARTS(Real, Ops::lookup_short(column, row.bits.part[i]));
    }
    return CAROM_PARTS(Real, Ops::gather(column, row.bits.part[i]));
  }
};

template <class T, int kLanes, class Isa>
CAROM_FN PackIndex<T, kLanes, Isa> row_at(const Pack<T, kLanes, Isa>& number) {
  using Index = PackIndex<T, kLanes, Isa>;
  return Index(fma(number, Index::encode(1) - 2, 2));
}

#undef CAROM_PARTS

}  // namespace carom::cpu

namespace carom {

template <class T, int kLanes, class Isa>
struct Lanes<cpu::Pack<T, kLanes, Isa>> {
  static constexpr int kCount = kLanes;
  using Scalar = T;
  using Mask = cpu::PackMask<T, kLanes, Isa>;
  using Index = cpu::PackIndex<T, kLanes, Isa>;
  using Count = cpu::Pack<T, kLanes, Isa>;
  using Double = cpu::Pack<double, kLanes, Isa>;
};

namespace cpu {

template <class To, class T, int kLanes, class Isa>
CAROM_FN MaskOf<To> convert_mask(const PackMask<T, kLanes, Isa>& mask) {
  if constexpr (std::is_same_v<ScalarOf<To>, T>) {
    return mask;
  } else {
    using From = Pack<T, kLanes, Isa>;
    return To(select(mask, From(1), From(0))) > To(0);
  }
}

}  // namespace cpu
}  // namespace carom
