#pragma once

// The operations that the physics is written in, for one number at a time. Each rounds the same
// way on every target. SIMD packs overload them, and all differences between back ends live here.

#ifdef __CUDACC__
#ifdef __CUDACC_RTC__
#define CAROM_FN __device__ __forceinline__
#else
#define CAROM_FN __host__ __device__ __forceinline__
#endif
#define CAROM_APART CAROM_FN
#define CAROM_CALLED static __device__ __noinline__
#define CAROM_BUILTIN(name) ::name
#else
// Always inlined, so that the linker cannot hand one instruction set's copy to another.
#define CAROM_FN __attribute__((always_inline)) inline
// For work too large to inline. Being static, each instruction set still has its own copy.
#define CAROM_APART static __attribute__((noinline))
// For cold work with many callers, which a GPU does not inline either.
#define CAROM_CALLED [[maybe_unused]] CAROM_APART
#define CAROM_BUILTIN(name) __builtin_##name
#endif
#define CAROM_LAMBDA __attribute__((always_inline))

// CAROM_ROLLED marks a cold loop over a table, which a GPU would unroll into spilled registers.
// CAROM_GPU_UNROLL marks a loop whose length only a GPU's kernel knows as it is compiled.
#ifdef __CUDA_ARCH__
#define CAROM_UNROLL _Pragma("unroll")
#define CAROM_GPU_UNROLL _Pragma("unroll")
#define CAROM_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define CAROM_UNROLL
#define CAROM_GPU_UNROLL
#define CAROM_ROLLED
#else
#define CAROM_UNROLL _Pragma("GCC unroll 16")
#define CAROM_GPU_UNROLL
#define CAROM_ROLLED
#endif

namespace carom {

using u32 = unsigned int;
using u64 = unsigned long long;

/// The types that go with a Real, which holds one number for each of its lanes.
template <class Real>
struct Lanes {
  static constexpr int kCount = 1;
  using Scalar = Real;
  using Mask = bool;
  using Index = int;      ///< A row of a table.
  using Count = int;      ///< A small number of events.
  using Double = double;  ///< For totals that outgrow a float.
};

template <class Real>
using ScalarOf = typename Lanes<Real>::Scalar;
template <class Real>
using MaskOf = typename Lanes<Real>::Mask;
template <class Real>
using IndexOf = typename Lanes<Real>::Index;
template <class Real>
using CountOf = typename Lanes<Real>::Count;
template <class Real>
using DoubleOf = typename Lanes<Real>::Double;

/// A built-in number, as opposed to a pack or a vector of them.
template <class T>
concept Plain = requires(T x) { static_cast<int>(x); };

CAROM_FN float fma(float a, float b, float c) { return CAROM_BUILTIN(fmaf)(a, b, c); }
CAROM_FN double fma(double a, double b, double c) { return CAROM_BUILTIN(fma)(a, b, c); }
CAROM_FN float sqrt(float x) { return CAROM_BUILTIN(sqrtf)(x); }
CAROM_FN double sqrt(double x) { return CAROM_BUILTIN(sqrt)(x); }
CAROM_FN float abs(float x) { return CAROM_BUILTIN(fabsf)(x); }
CAROM_FN double abs(double x) { return CAROM_BUILTIN(fabs)(x); }
CAROM_FN float floor(float x) { return CAROM_BUILTIN(floorf)(x); }
CAROM_FN double floor(double x) { return CAROM_BUILTIN(floor)(x); }

#ifndef __CUDACC__
#ifdef __SIZEOF_FLOAT128__
/// The reference's number: IEEE binary128.
using Wide = __float128;
CAROM_FN Wide fma(Wide a, Wide b, Wide c) { return a * b + c; }
CAROM_FN Wide sqrt(Wide x) { return __builtin_sqrtf128(x); }
CAROM_FN Wide abs(Wide x) { return __builtin_fabsf128(x); }
CAROM_FN Wide floor(Wide x) { return __builtin_floorf128(x); }
#else
using Wide = long double;
#endif
// The wide types have digits to spare, and a fused product would be emulated slowly.
CAROM_FN long double fma(long double a, long double b, long double c) { return a * b + c; }
CAROM_FN long double sqrt(long double x) { return __builtin_sqrtl(x); }
CAROM_FN long double abs(long double x) { return __builtin_fabsl(x); }
CAROM_FN long double floor(long double x) { return __builtin_floorl(x); }
#endif

template <Plain T>
CAROM_FN T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// Selects, as on x86: where either argument is NaN, min and max give the second.
template <Plain T>
CAROM_FN T min(T a, T b) {
  return a < b ? a : b;
}
template <Plain T>
CAROM_FN T max(T a, T b) {
  return a > b ? a : b;
}

/// max(x, 0), but for NaN, which it may keep.
template <class Real>
CAROM_FN Real not_negative(const Real& x) {
#ifdef __CUDA_ARCH__
  // Testing the sign bit takes half the instructions of a GPU's max, and none of its FP64 unit's.
  if constexpr (sizeof(Real) == sizeof(double)) return __double2hiint(x) < 0 ? 0.0 : x;
#endif
  return max(x, Real(0));
}

/// select(condition, x, 0), which packs do in a cheaper way.
template <Plain T>
CAROM_FN T zero_unless(bool condition, T x) {
  return condition ? x : T(0);
}

CAROM_FN bool any(bool mask) { return mask; }
CAROM_FN bool all(bool mask) { return mask; }

/// Changes the precision, or repeats one number in every lane.
template <class To, class From>
CAROM_FN To convert(const From& x) {
  return static_cast<To>(x);
}

/// The same lanes, as a mask for the Real `To`.
template <class To>
CAROM_FN bool convert_mask(bool mask) {
  return mask;
}

template <Plain T>
CAROM_FN T lane(T x, int /*index*/) {
  return x;
}
template <Plain T>
CAROM_FN void set_lane(T& x, int /*index*/, T value) {
  x = value;
}

/// Calls `visit` with the index of each lane that is set. Work that differs from lane to lane
/// leaves the vectors this way.
template <class Visit>
CAROM_FN void for_each_lane(bool mask, Visit visit) {
  if (mask) visit(0);
}

template <class Real>
CAROM_FN MaskOf<Real> first_lanes(int count) {
  Real numbers;
  CAROM_UNROLL
  for (int i = 0; i < Lanes<Real>::kCount; ++i)
    set_lane(numbers, i, static_cast<ScalarOf<Real>>(i));
  return numbers < Real(count);
}

CAROM_FN int lowest_bit(u32 bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// A whole number as a row of a table.
template <Plain T>
CAROM_FN int row_at(T number) {
  return static_cast<int>(number);
}

CAROM_FN int next_if(bool condition, int row) { return row + (condition ? 1 : 0); }

/// Columns are padded to a multiple of this, so that a lookup may load whole vectors.
constexpr int kColumnPadding = 32;

/// Each lane's entry in a column of `rows` numbers.
template <Plain T>
CAROM_FN T lookup(const T* column, int /*rows*/, int row) {
  return column[row];
}

/// A record of Reals, with each lane from the record of plain numbers that `of_lane` gives.
template <class Record, class Real, class OfLane>
CAROM_FN decltype(auto) gather(OfLane of_lane) {
  if constexpr (Plain<Real>) {
    return of_lane(0);
  } else {
    Record record;
    Real::template interleave<sizeof(Record) / sizeof(Real)>(reinterpret_cast<Real*>(&record),
                                                             of_lane);
    return record;
  }
}

template <class To, class From>
CAROM_FN To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  CAROM_BUILTIN(memcpy)(&to, &from, sizeof to);
  return to;
}

/// The same bits on every target.
CAROM_FN double not_a_number() { return bit_cast<double>(u64{0x7FF8} << 48); }

/// x, negated if the sign bit of `sign` is set.
template <Plain T>
CAROM_FN T times_sign(T x, T sign) {
  if constexpr (sizeof(T) == sizeof(u32)) {
    return bit_cast<T>(bit_cast<u32>(x) ^ (bit_cast<u32>(sign) & (1U << 31)));
  } else if constexpr (sizeof(T) == sizeof(u64)) {
    return bit_cast<T>(bit_cast<u64>(x) ^ (bit_cast<u64>(sign) & (u64{1} << 63)));
  } else {
    return sign < 0 ? -x : x;
  }
}

/// NaN gives `low`.
template <class Real>
CAROM_FN Real clamp(const Real& x, const Real& low, const Real& high) {
  return min(max(x, low), high);
}

}  // namespace carom
