#pragma once

#include <immintrin.h>

#include "kernels/cpu/pack.hpp"

namespace carom::cpu {

struct Avx2 {
  static constexpr int kVectorsInFlight = 4;

  template <class T>
  struct Ops;

  static constexpr int kPredicate[] = {_CMP_LT_OQ, _CMP_LE_OQ, _CMP_EQ_OQ};
};

template <>
struct Avx2::Ops<double> {
  using Vector = __v4df;
  using Bits = __v4du;
  using Mask = __v4di;
  static constexpr int kWidth = 4;
  static constexpr int kShortColumn = 8;

  static CAROM_FN Vector fma(Vector a, Vector b, Vector c) { return _mm256_fmadd_pd(a, b, c); }
  static CAROM_FN Vector min(Vector a, Vector b) { return _mm256_min_pd(a, b); }
  static CAROM_FN Vector max(Vector a, Vector b) { return _mm256_max_pd(a, b); }
  static CAROM_FN Vector abs(Vector a) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a); }
  static CAROM_FN Vector sqrt(Vector a) { return _mm256_sqrt_pd(a); }
  static CAROM_FN Vector floor(Vector a) { return _mm256_floor_pd(a); }

  template <Comparison kHow>
  static CAROM_FN Mask compare(Vector a, Vector b) {
    return _mm256_castpd_si256(_mm256_cmp_pd(a, b, kPredicate[static_cast<int>(kHow)]));
  }
  static CAROM_FN Mask uniform_mask(bool value) { return _mm256_set1_epi64x(value ? -1 : 0); }
  static CAROM_FN u32 bits(Mask mask) { return _mm256_movemask_pd(_mm256_castsi256_pd(mask)); }
  static CAROM_FN bool any(Mask mask) { return _mm256_testz_si256(mask, mask) == 0; }
  static CAROM_FN Vector zero_unless(Mask mask, Vector a) { return Vector(mask & Mask(a)); }
  static CAROM_FN Vector select(Mask mask, Vector if_true, Vector if_false) {
    // With the intrinsic, GCC's loops are 5% slower.
    Vector chosen;
    asm("vblendvpd %3, %2, %1, %0" : "=x"(chosen) : "x"(if_false), "xm"(if_true), "x"(mask));
    return chosen;
  }

  /// Two successive numbers of each record, in half the loads.
  static CAROM_FN void pairs_at(const double* const* records, int word, Vector& first,
                                Vector& second) {
    const Vector even = _mm256_loadu2_m128d(records[2] + word, records[0] + word);
    const Vector odd = _mm256_loadu2_m128d(records[3] + word, records[1] + word);
    first = _mm256_unpacklo_pd(even, odd);
    second = _mm256_unpackhi_pd(even, odd);
  }

  /// AVX2 permutes only floats by a variable, so a double moves as its two halves.
  static CAROM_FN Vector lookup_short(const double* column, Vector row) {
    const __m256i index = _mm256_castpd_si256(row);
    const __m256i halves = _mm256_shuffle_epi32(_mm256_slli_epi32(index, 1), 0b10'10'00'00) |
                           _mm256_set1_epi64x(1LL << 32);
    const auto permuted = [&halves](const double* four) CAROM_LAMBDA {
      return _mm256_castps_pd(
          _mm256_permutevar8x32_ps(_mm256_castpd_ps(_mm256_loadu_pd(four)), halves));
    };
    return select(_mm256_slli_epi64(index, 61), permuted(column + kWidth), permuted(column));
  }
  static CAROM_FN Vector gather(const double* column, Vector row) {
    // Plain loads, as the gather instruction is microcoded on AMD's processors.
    const auto at = [&](int i) CAROM_LAMBDA { return column[__v8su(row)[2 * i]]; };
    return Vector{at(0), at(1), at(2), at(3)};
  }
};

template <>
struct Avx2::Ops<float> {
  using Vector = __v8sf;
  using Bits = __v8su;
  using Mask = __v4di;
  static constexpr int kWidth = 8;
  static constexpr int kShortColumn = 8;

  static CAROM_FN Vector fma(Vector a, Vector b, Vector c) { return _mm256_fmadd_ps(a, b, c); }
  static CAROM_FN Vector min(Vector a, Vector b) { return _mm256_min_ps(a, b); }
  static CAROM_FN Vector max(Vector a, Vector b) { return _mm256_max_ps(a, b); }
  static CAROM_FN Vector abs(Vector a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a); }
  static CAROM_FN Vector sqrt(Vector a) { return _mm256_sqrt_ps(a); }
  static CAROM_FN Vector floor(Vector a) { return _mm256_floor_ps(a); }

  template <Comparison kHow>
  static CAROM_FN Mask compare(Vector a, Vector b) {
    return _mm256_castps_si256(_mm256_cmp_ps(a, b, kPredicate[static_cast<int>(kHow)]));
  }
  static CAROM_FN Mask uniform_mask(bool value) { return Ops<double>::uniform_mask(value); }
  static CAROM_FN u32 bits(Mask mask) { return _mm256_movemask_ps(_mm256_castsi256_ps(mask)); }
  static CAROM_FN bool any(Mask mask) { return Ops<double>::any(mask); }
  static CAROM_FN Vector zero_unless(Mask mask, Vector a) { return Vector(mask & Mask(a)); }
  static CAROM_FN Vector select(Mask mask, Vector if_true, Vector if_false) {
    Vector chosen;
    asm("vblendvps %3, %2, %1, %0" : "=x"(chosen) : "x"(if_false), "xm"(if_true), "x"(mask));
    return chosen;
  }

  static CAROM_FN Vector lookup_short(const float* column, Vector row) {
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(column), _mm256_castps_si256(row));
  }
  static CAROM_FN Vector gather(const float* column, Vector row) {
    return _mm256_i32gather_ps(column, _mm256_castps_si256(_mm256_xor_ps(row, _mm256_set1_ps(2))),
                               4);
  }
};

}  // namespace carom::cpu
