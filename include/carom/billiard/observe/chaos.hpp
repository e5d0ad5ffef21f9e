#pragma once

#include "carom/billiard/observe/context.hpp"

namespace carom::observe {

/// An orbit is chaotic once its perturbation has had to be rescaled. The host makes it start so
/// small that growth in proportion to the time, as on a regular orbit, cannot get there.
CAROM_FN bool is_chaotic(const billiard::Particle<double>& member) {
  return member.tangent.onset.collisions > 0;
}

/// Bins members by when they proved chaotic. Their weight turns a share of the boundary map into
/// one of the flow, or the other way round.
template <class Sink>
CAROM_FN void count_chaos(const ChaosSettings& settings, const double* numbers,
                          const billiard::Particle<double>& member, Sink& sink) {
  const billiard::Age<double>& onset = member.tangent.onset;
  const double when = settings.is_timed ? onset.path / member.speed : onset.collisions;
  const u32 regular = settings.lengths.rungs;
  const u32 rung =
      is_chaotic(member) ? min(settings.lengths.rungs_below(numbers, when), regular - 1) : regular;
  const double over = settings.weighs_by_time ? member.path : member.collisions;
  const double under = settings.weighs_by_time ? member.collisions : member.path;
  settings.weights[rung].add(sink, under > 0 ? over / under : 0, 1);
}

}  // namespace carom::observe
