#pragma once

#include <immintrin.h>

#include "kernels/cpu/pack.hpp"

namespace carom::cpu {

struct Avx512 {
  static constexpr int kVectorsInFlight = 4;

  template <class T>
  struct Ops;

  static constexpr int kPredicate[] = {_CMP_LT_OQ, _CMP_LE_OQ, _CMP_EQ_OQ};
};

template <>
struct Avx512::Ops<double> {
  using Vector = __v8df;
  using Bits = __v8du;
  using Mask = __mmask8;
  static constexpr int kWidth = 8;
  static constexpr int kShortColumn = 16;

  static CAROM_FN Vector fma(Vector a, Vector b, Vector c) { return _mm512_fmadd_pd(a, b, c); }
  static CAROM_FN Vector min(Vector a, Vector b) { return _mm512_min_pd(a, b); }
  static CAROM_FN Vector max(Vector a, Vector b) { return _mm512_max_pd(a, b); }
  static CAROM_FN Vector abs(Vector a) { return _mm512_abs_pd(a); }
  static CAROM_FN Vector sqrt(Vector a) { return _mm512_sqrt_pd(a); }
  static CAROM_FN Vector floor(Vector a) { return _mm512_floor_pd(a); }

  template <Comparison kHow>
  static CAROM_FN Mask compare(Vector a, Vector b) {
    return _mm512_cmp_pd_mask(a, b, kPredicate[static_cast<int>(kHow)]);
  }
  static CAROM_FN Mask uniform_mask(bool value) { return value ? 0xFF : 0; }
  static CAROM_FN u32 bits(Mask mask) { return mask; }
  static CAROM_FN bool any(Mask mask) { return mask != 0; }
  static CAROM_FN Vector zero_unless(Mask mask, Vector a) { return _mm512_maskz_mov_pd(mask, a); }
  static CAROM_FN Vector select(Mask mask, Vector if_true, Vector if_false) {
    return _mm512_mask_blend_pd(mask, if_false, if_true);
  }

  /// Two successive numbers of each record, in half the loads.
  static CAROM_FN void pairs_at(const double* const* records, int word, Vector& first,
                                Vector& second) {
    const auto every_other = [word](const double* const* from) CAROM_LAMBDA {
      return _mm512_insertf64x4(
          _mm512_castpd256_pd512(_mm256_loadu2_m128d(from[2] + word, from[0] + word)),
          _mm256_loadu2_m128d(from[6] + word, from[4] + word), 1);
    };
    first = _mm512_unpacklo_pd(every_other(records), every_other(records + 1));
    second = _mm512_unpackhi_pd(every_other(records), every_other(records + 1));
  }

  static CAROM_FN Vector lookup_short(const double* column, Vector row) {
    return _mm512_permutex2var_pd(_mm512_loadu_pd(column), _mm512_castpd_si512(row),
                                  _mm512_loadu_pd(column + kWidth));
  }
  static CAROM_FN Vector gather(const double* column, Vector row) {
    return _mm512_i64gather_pd(_mm512_castpd_si512(_mm512_xor_pd(row, _mm512_set1_pd(2))), column,
                               8);
  }
};

template <>
struct Avx512::Ops<float> {
  using Vector = __v16sf;
  using Bits = __v16su;
  using Mask = __mmask16;
  static constexpr int kWidth = 16;
  static constexpr int kShortColumn = 32;

  static CAROM_FN Vector fma(Vector a, Vector b, Vector c) { return _mm512_fmadd_ps(a, b, c); }
  static CAROM_FN Vector min(Vector a, Vector b) { return _mm512_min_ps(a, b); }
  static CAROM_FN Vector max(Vector a, Vector b) { return _mm512_max_ps(a, b); }
  static CAROM_FN Vector abs(Vector a) { return _mm512_abs_ps(a); }
  static CAROM_FN Vector sqrt(Vector a) { return _mm512_sqrt_ps(a); }
  static CAROM_FN Vector floor(Vector a) { return _mm512_floor_ps(a); }

  template <Comparison kHow>
  static CAROM_FN Mask compare(Vector a, Vector b) {
    return _mm512_cmp_ps_mask(a, b, kPredicate[static_cast<int>(kHow)]);
  }
  static CAROM_FN Mask uniform_mask(bool value) { return value ? 0xFFFF : 0; }
  static CAROM_FN u32 bits(Mask mask) { return mask; }
  static CAROM_FN bool any(Mask mask) { return mask != 0; }
  static CAROM_FN Vector zero_unless(Mask mask, Vector a) { return _mm512_maskz_mov_ps(mask, a); }
  static CAROM_FN Vector select(Mask mask, Vector if_true, Vector if_false) {
    return _mm512_mask_blend_ps(mask, if_false, if_true);
  }

  static CAROM_FN Vector lookup_short(const float* column, Vector row) {
    return _mm512_permutex2var_ps(_mm512_loadu_ps(column), _mm512_castps_si512(row),
                                  _mm512_loadu_ps(column + kWidth));
  }
  static CAROM_FN Vector gather(const float* column, Vector row) {
    return _mm512_i32gather_ps(_mm512_castps_si512(_mm512_xor_ps(row, _mm512_set1_ps(2))), column,
                               4);
  }
};

}  // namespace carom::cpu
