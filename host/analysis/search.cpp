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
constexpr std::size_t kBatch = 512;
constexpr std::size_t kMostClimbers = 64;
constexpr u64 kTrialsOfAClimber = 256;
constexpr int kMostPolishes = 40, kStepLengths = 48;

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
          trial.values.push_back(std::lerp(low, high, uniform()));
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

  /// Leaves the climbers sorted. `decades` is the range of their steps' sizes.
  void climb(std::vector<Trial>& climbers, u64 count, double decades) {
    const std::size_t size = std::clamp<std::size_t>(count / 64, climbers.size(), kBatch);
    std::vector<Values> last_moves(climbers.size(), Values(landscape_.bounds.size()));
    for (u64 done = 0; done < count; done += size) {
      std::vector<Trial> trials(size);
      for (std::size_t i = 0; i < size; ++i)
        trials[i].values = step_from(climbers[i % climbers.size()].values,
                                     last_moves[i % climbers.size()], decades);
      landscape_.evaluate(trials);
      for (std::size_t i = 0; i < size; ++i) {
        Trial& climber = climbers[i % climbers.size()];
        Values& move = last_moves[i % climbers.size()];
        if (trials[i].loss >= climber.loss) continue;
        for (std::size_t k = 0; k < move.size(); ++k)
          move[k] = 0.8 * move[k] + trials[i].values[k] - climber.values[k];
        climber = trials[i];
      }
    }
    std::ranges::stable_sort(climbers, {}, &Trial::loss);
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

  /// Half the steps also go on along the recent moves, which follows a narrow valley.
  Values step_from(Values values, const Values& recent, double decades) {
    const double size = 0.3 * std::pow(10, -decades * uniform());
    const double onwards = uniform() < 0.5 ? 0 : std::pow(10, 2 * uniform() - 1.5);
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] += size * width(k) * (2 * uniform() - 1) + onwards * recent[k];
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
      std::bit_floor(std::clamp<u64>(evaluations / 8 / kTrialsOfAClimber, 1, kMostClimbers));
  std::vector<Trial> climbers = searcher.scatter(first, scattered, wanted);
  landscape.on_stage(climbers.front());

  const auto stages = static_cast<u64>(std::bit_width(wanted));
  for (u64 stage = 1; stage <= stages; ++stage) {
    // Ever finer steps join in.
    searcher.climb(climbers, (evaluations - scattered) / stages,
                   3 + 5 * static_cast<double>(stage) / static_cast<double>(stages));
    climbers.resize((climbers.size() + 1) / 2);
    landscape.on_stage(climbers.front());
  }
  searcher.polish(climbers.front());
  landscape.on_stage(climbers.front());
  return climbers.front();
}

}  // namespace carom::analysis
