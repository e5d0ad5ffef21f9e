#include "host/analysis/decay.hpp"

#include <algorithm>
#include <cmath>

namespace carom::analysis {
namespace {

/// The losses that the starts cause are taken to last for a fall by this factor at least.
constexpr double kEarlyFall = 4;
/// A window follows the population down by this factor. Any but the first must get down by
/// kLeastFall with kLeastEscapes, or a power law could pass for an exponential.
constexpr double kFall = 100, kLeastFall = 10, kLeastEscapes = 300;
/// Nothing is known of capped members, so a curve is good while they are few beside the rest.
constexpr double kMostCapped = 0.01;
/// A rate that varies by less than this share counts as constant, however well it is measured.
constexpr double kNegligible = 0.005;

struct WindowFit {
  Decay decay;
  double variation;  ///< The relative variance of the rate, with its noise.
};

/// The likelihood is greatest at escapes over exposure. Pearson's χ² tests it in each stretch.
std::optional<WindowFit> fit_window(std::span<const Census> curve, bool is_discrete) {
  const double escapes = curve.back().escaped - curve.front().escaped;
  double exposure = 0;
  for (const Census& census : curve.subspan(1)) exposure += census.exposure;
  const double hazard = escapes / exposure;
  const double stays = is_discrete ? 1 - hazard : 1;
  if (escapes == 0 || exposure == 0 || stays <= 0) return std::nullopt;

  double chi_squared = 0;
  int terms = 0;
  double seen = 0;
  double expected = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    seen += curve[i].escaped - curve[i - 1].escaped;
    expected += hazard * curve[i].exposure;
    if (expected < 10) continue;
    chi_squared += (seen - expected) * (seen - expected) / (expected * stays);
    ++terms;
    seen = expected = 0;
  }
  const double freedom = std::max(terms - 1, 1);
  const bool is_exponential =
      chi_squared < freedom + 3 * std::sqrt(2 * freedom) + kNegligible * kNegligible * escapes;
  const double error =
      hazard / std::sqrt(escapes * stays) * (is_exponential ? 1 : std::sqrt(chi_squared / freedom));
  return WindowFit{{{is_discrete ? -std::log1p(-hazard) : hazard, error},
                    curve.front().age,
                    curve.back().age,
                    is_exponential,
                    false},
                   chi_squared / escapes};
}

/// Where the curve has levelled off, as regular orbits make it, only the rest can have a rate.
bool leave_out_the_trapped(std::vector<Census>& curve) {
  const Census last = curve.back();
  const auto half = std::ranges::lower_bound(curve, last.age / 2, {}, &Census::age);
  const double late_escapes = last.escaped - half->escaped;
  if (last.inside < 0.01 * last.escaped ||
      late_escapes >= std::min(0.1 * last.inside, 0.01 * last.escaped))
    return false;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    curve[i].inside -= last.inside;
    if (i > 0) curve[i].exposure -= last.inside * (curve[i].age - curve[i - 1].age);
  }
  return true;
}

}  // namespace

std::optional<Decay> fit_decay(std::vector<Census> curve, bool is_discrete) {
  std::erase_if(curve, [](const Census& at) { return at.capped > kMostCapped * at.inside; });
  if (curve.size() < 2) return std::nullopt;
  const bool leaves_out = leave_out_the_trapped(curve);

  const auto begin = std::ranges::find_if(curve, [&](const Census& at) {
    return at.inside <= curve.front().inside / kEarlyFall || at.age >= curve.back().age / 4;
  });
  std::optional<WindowFit> best;
  for (auto from = begin; from + 1 < curve.end() && !(best && best->decay.is_exponential); ++from) {
    const auto to = std::find_if(from + 1, curve.end() - 1, [&](const Census& at) {
      return at.inside <= from->inside / kFall;
    });
    if (from != begin &&
        (to->inside > from->inside / kLeastFall || to->escaped - from->escaped < kLeastEscapes))
      break;
    const std::optional<WindowFit> window = fit_window({from, to + 1}, is_discrete);
    if (window &&
        (!best || window->decay.is_exponential || window->variation < best->variation / 2))
      best = window;
  }
  if (!best) return std::nullopt;
  best->decay.leaves_out_the_trapped = leaves_out;
  return best->decay;
}

}  // namespace carom::analysis
