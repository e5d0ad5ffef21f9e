#include "host/engine/results.hpp"

#include <fmt/format.h>

#include "carom/spheres/settings.hpp"
#include "host/io/counts.hpp"
#include "host/io/label.hpp"

namespace carom::engine {
namespace {

constexpr std::size_t kMostPointsWarnedOf = 3;

void warn_of_flow(const Counts& counts, std::vector<std::string>& warnings) {
  for (const auto& [fate, what] :
       {std::pair{Fate::kSingular,
                  "fell into a singularity, were crushed, or came where a formula jumps or has no "
                  "finite value; they count as singular, and are left out of the estimates"},
        {Fate::kSettled,
         "came to rest, or to slide on a wall; they count as settled, and end there with the "
         "energy that they had, even if a moving wall would launch them again"},
        {Fate::kEndless,
         "took 32768 steps without a collision; they count as capped and are left out of the "
         "means, and --time would follow them further"}}) {
    if (counts[fate] != 0)
      warnings.push_back(fmt::format("{} of the members {}", counts[fate], what));
  }
}

std::string label_of(const Result& point, const std::vector<std::string>& swept) {
  return io::point_label(swept, point.provenance.parameters) + ": ";
}

}  // namespace

Result result_of(const Job& job, const Counts& counts) {
  Result result;
  result.provenance = {.collisions = job.options.collisions,
                       .time = job.options.time,
                       .parameters = job.scene.parameters,
                       .steps = job.options.steps};
  result.counts = {.members = counts.finished(),
                   .collisions = counts.events,
                   .completed = counts[Fate::kCompleted],
                   .escaped = counts[Fate::kEscaped],
                   .capped = counts[Fate::kCapped] + counts[Fate::kEndless],
                   .pinned = counts[Fate::kPinned],
                   .lost = counts[Fate::kLost],
                   .frozen = counts[Fate::kFrozen],
                   .corners = counts.corners,
                   .settled = counts[Fate::kSettled],
                   .singular = counts[Fate::kSingular]};
  result.digest = fmt::format("{:016x}", counts.digest);
  if (const u64 failed = counts.failed(); failed != 0) {
    result.warnings.push_back(
        fmt::format("{} members were lost or froze, and are left out of the estimates; this is a "
                    "fault in carom",
                    failed));
  }
  if (job.model.tree) {
    result.counts.steps = std::exchange(result.counts.collisions, 0);
    if (counts[Fate::kSingular] != 0) {
      result.warnings.push_back(fmt::format(
          "{} of the trees blew up, as a unit step is unstable for their stiffness, bending and "
          "damping; they count as singular, and are left out of all results",
          counts[Fate::kSingular]));
    }
    return result;
  }
  if (job.model.world) {
    result.provenance.balls = static_cast<u64>(job.model.world->structure.balls);
    return result;
  }
  if (counts[Fate::kCapped] != 0 && !job.has_way_out()) {
    result.warnings.push_back(
        fmt::format("{} members were stopped after {:.3g} collisions, before their time was up; "
                    "give --collisions to allow more",
                    counts[Fate::kCapped], job.model.settings.max_collisions));
  }
  if (const auto bias = static_cast<double>(job.geometry.sealing_bias());
      bias > 1e-3 && !job.model.dynamics) {
    result.warnings.push_back(
        fmt::format("gaps too narrow for this precision were closed, which lengthens the mean free "
                    "time by {:.2g}%",
                    100 * bias));
  }
  if (job.model.dynamics) warn_of_flow(counts, result.warnings);
  if (counts[Fate::kEndless] != 0 && !job.model.dynamics) {
    result.warnings.push_back(
        fmt::format("{} of the members flew a length of {:.3g} down a corridor without a "
                    "collision; they count as capped and left out of the estimates, and --time "
                    "would follow them further",
                    counts[Fate::kEndless], job.model.settings.max_flight * job.length_unit()));
  }
  if (counts[Fate::kPinned] == counts.finished() && counts.finished() != 0)
    result.warnings.emplace_back("every orbit is pinned: it circles for ever without a collision");
  return result;
}

Result gather(std::vector<Result> points, const std::vector<std::string>& swept) {
  Result whole;
  whole.provenance = points.front().provenance;
  for (const std::string& name : swept) whole.provenance.parameters.erase(name);
  u64 digest = 0;
  std::size_t warned = 0;
  for (const Result& point : points) {
    for (const auto& [name, count] : io::kCounts) whole.counts.*count += point.counts.*count;
    digest = stir(digest + std::stoull(point.digest, nullptr, 16), 0);
    std::erase_if(whole.provenance.parameters, [&](const auto& parameter) {
      return point.provenance.parameters.at(parameter.first) != parameter.second;
    });
    if (point.provenance.collisions != whole.provenance.collisions)
      whole.provenance.collisions.reset();
    if (point.provenance.time != whole.provenance.time) whole.provenance.time.reset();
    if (point.provenance.steps != whole.provenance.steps) whole.provenance.steps.reset();
    if (point.provenance.balls != whole.provenance.balls) whole.provenance.balls = 0;
    for (const auto& [name, passed, detail] : point.checks)
      whole.checks.push_back({label_of(point, swept) + name, passed, detail});
    if (point.warnings.empty() || ++warned > kMostPointsWarnedOf) continue;
    for (const std::string& warning : point.warnings)
      whole.warnings.push_back(label_of(point, swept) + warning);
  }
  if (warned > kMostPointsWarnedOf) {
    whole.warnings.push_back(
        fmt::format("the JSON summary lists the warnings of {} more of the points",
                    warned - kMostPointsWarnedOf));
  }
  whole.digest = fmt::format("{:016x}", digest);
  whole.sweep = std::move(points);
  return whole;
}

}  // namespace carom::engine
