#include "host/analysis/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "carom/math/random.hpp"

// The loss of colliding balls is smooth in small patches, with jumps between them, and flat where a
// shot misses. So the search scatters trials over the whole box, lets the best of those that lie
// apart climb by random steps of every size, and halves their number until one is left. The
// gradient then polishes that one.

namespace carom::analysis {
namespace {

constexpr double kShareScattered = 0.3;
/// The best is often at the end of a range.
constexpr double kShareAtAnEnd = 0.1;
constexpr std::size_t kBatch = 512;
constexpr std::size_t kMostParties = 64;
constexpr u64 kTrialsOfAParty = 256;
constexpr int kMostPolishes = 40, kStepLengths = 48;

/// The best trials that have come of one, best first.
using Party = std::vector<Trial>;

class Search {
 public:
  Search(const Landscape& landscape, u64 seed) : landscape_(landscape), seed_(seed) {}

  /// The best trials that lie apart, best first.
  std::vector<Trial> scatter(const Values& first, u64 count, std::size_t wanted) {
    // Further apart than the scattered trials are, and close enough that many fit.
    const double apart =
        0.25 * std::pow(static_cast<double>(wanted), -1.0 / static_cast<double>(first.size()));
    std::vector<Trial> best;
    for (u64 done = 0; done < count; done += kBatch) {
      std::vector<Trial> trials(std::min<u64>(kBatch, count - done));
      for (Trial& trial : trials) {
        for (const auto& [name, low, high] : landscape_.bounds)
          trial.values.push_back(
              std::clamp(std::lerp(low, high, (1 + 2 * kShareAtAnEnd) * uniform() - kShareAtAnEnd),
                         low, high));
      }
      if (done == 0) trials.front().values = first;
      landscape_.evaluate(trials);
      trials.insert(trials.begin(), best.begin(), best.end());
      std::ranges::stable_sort(trials, {}, &Trial::loss);
      best.clear();
      for (const Trial& trial : trials) {
        const auto is_near = [&](const Trial& other) { return distance(trial, other) < apart; };
        if (best.size() < wanted && std::ranges::none_of(best, is_near)) best.push_back(trial);
      }
    }
    return best;
  }

  /// Leaves the parties sorted. `decades` is the range of their steps' sizes.
  void climb(std::vector<Party>& parties, u64 count, double decades) {
    const std::size_t size = std::clamp<std::size_t>(count / 128, parties.size(), kBatch);
    const std::size_t members = 4 + 6 * landscape_.bounds.size();
    for (u64 done = 0; done < count; done += size) {
      std::vector<Trial> trials(size);
      for (std::size_t i = 0; i < size; ++i)
        trials[i].values = step_of(parties[i % parties.size()], decades);
      landscape_.evaluate(trials);
      for (std::size_t i = 0; i < size; ++i) {
        Party& party = parties[i % parties.size()];
        party.insert(std::ranges::upper_bound(party, trials[i].loss, {}, &Trial::loss), trials[i]);
        party.resize(std::min(party.size(), members));
      }
    }
    std::ranges::stable_sort(parties, {}, [](const Party& party) { return party.front().loss; });
  }

  /// Steps against the gradient, by the best of many lengths, while that helps.
  void polish(Trial& best) const {
    for (int round = 0; round < kMostPolishes; ++round) {
      Values way = landscape_.gradient(best.values);
      double steepest = 0;
      for (std::size_t k = 0; k < way.size(); ++k) {
        const auto& [name, low, high] = landscape_.bounds[k];
        const bool is_held = best.values[k] == (way[k] > 0 ? low : high);
        way[k] *= is_held ? 0 : low - high;
        steepest = std::max(steepest, std::abs(way[k]));
      }
      if (!std::isnormal(steepest)) return;
      std::vector<Trial> trials(kStepLengths, best);
      for (int i = 0; i < kStepLengths; ++i) {
        Values& values = trials[static_cast<std::size_t>(i)].values;
        for (std::size_t k = 0; k < way.size(); ++k)
          values[k] += std::ldexp(way[k] / steepest * width(k), -1 - i);
        values = landscape_.within(values);
      }
      landscape_.evaluate(trials);
      const Trial& next = *std::ranges::min_element(trials, {}, &Trial::loss);
      if (next.loss >= best.loss) return;
      best = next;
    }
  }

 private:
  double uniform() { return uniform_pair<double>(seed_, 0.0, Purpose::kSearch, draws_++).x; }
  double width(std::size_t k) const { return landscape_.bounds[k].high - landscape_.bounds[k].low; }

  double distance(const Trial& a, const Trial& b) const {
    double most = 0;
    for (std::size_t k = 0; k < a.values.size(); ++k)
      most = std::max(most, std::abs(a.values[k] - b.values[k]) / width(k));
    return most;
  }

  /// From one of a party's best. A party lines up along a valley or the edge of a jump, so a step
  /// by the difference of two of its trials follows that. A step at random may leave it.
  Values step_of(const Party& party, double decades) {
    const auto any = [&](double among) -> const Values& {
      return party[static_cast<std::size_t>(among * uniform() * static_cast<double>(party.size()))]
          .values;
    };
    Values values = any(0.2);
    const Values& from = any(1);
    const Values& to = any(1);
    const bool follows = uniform() < 0.6 && from != to;
    const double size =
        follows ? std::pow(10, 2 * uniform() - 0.7) : 0.3 * std::pow(10, -decades * uniform());
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] += size * (follows ? to[k] - from[k] : width(k) * (2 * uniform() - 1));
    return landscape_.within(std::move(values));
  }

  const Landscape& landscape_;
  u64 seed_;
  double draws_ = 0;
};

}  // namespace

Values Landscape::within(Values values) const {
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = std::clamp(values[k], bounds[k].low, bounds[k].high);
  return values;
}

Trial search(const Landscape& landscape, const Values& first, std::uint64_t evaluations,
             std::uint64_t seed) {
  Search searcher(landscape, seed);
  const auto scattered = static_cast<u64>(kShareScattered * static_cast<double>(evaluations));
  const std::size_t wanted =
      std::bit_floor(std::clamp<u64>(evaluations / 8 / kTrialsOfAParty, 1, kMostParties));
  std::vector<Party> parties;
  for (const Trial& trial : searcher.scatter(first, scattered, wanted)) parties.push_back({trial});
  landscape.on_stage(parties.front().front());

  const auto stages = static_cast<u64>(std::bit_width(wanted));
  for (u64 stage = 1; stage <= stages; ++stage) {
    // Ever finer steps join in.
    searcher.climb(parties, (evaluations - scattered) / stages,
                   3 + 5 * static_cast<double>(stage) / static_cast<double>(stages));
    parties.resize((parties.size() + 1) / 2);
    landscape.on_stage(parties.front().front());
  }
  Trial best = parties.front().front();
  searcher.polish(best);
  landscape.on_stage(best);
  return best;
}

}  // namespace carom::analysis
