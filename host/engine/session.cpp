#include "host/engine/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/engine/backends.hpp"
#include "host/engine/starts.hpp"

namespace carom {

std::string_view version() { return CAROM_VERSION; }

namespace engine {
namespace {

template <class T>
std::size_t hash_of(const std::vector<T>& values) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

std::string hash_inputs(const Job& job, const Provenance& known) {
  const Options& options = job.options;
  const GridSize bins = options.bins.value_or(GridSize{});
  std::string text = fmt::format(
      "{} {} {} {} {} {} {} {} {} {}x{} {} {} {} {} {} {}", known.version, known.command,
      known.precision, known.seed, known.starts, job.members, known.collisions.value_or(0),
      known.time.value_or(0), job.slowest_speed, bins.width, bins.height, options.box.value_or(0),
      options.member.value_or(0), options.every.value_or(0),
      std::visit([](const auto& words) { return hash_of(words); }, job.model.table),
      hash_of(job.model.starts), known.scene_text);
  for (const auto& [name, value] : known.parameters) text += fmt::format(" {}={}", name, value);
  for (const Observer observer : options.observe.value_or(std::set<Observer>{}))
    text += name_of(observer);
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

}  // namespace

Session::Session(const Job& job) : job_(job), backend_(choose_backend(job, result_.warnings)) {
  announce(backend_->name());
}

Session::Session(const Job& job, const std::string& device, int rounds)
    : job_(job), rounds_(rounds) {
  announce(device);
}

void Session::announce(const std::string& device) {
  const Options& options = job_.options;
  result_.provenance = {.version = std::string(version()),
                        .command = job_.command,
                        .device = device,
                        .precision = std::string(name_of(options.precision.value())),
                        .seed = options.seed.value(),
                        .starts = describe_starts(job_),
                        .collisions = options.collisions,
                        .time = options.time,
                        .scene = job_.scene.name,
                        .scene_text = job_.scene_text,
                        .parameters = job_.scene.parameters};
  result_.provenance.inputs = hash_inputs(job_, result_.provenance);
  if (options.on_start) options.on_start(result_.provenance);
}

Tally Session::run(Backend& backend, const MemberRange& members) {
  const double all_members = static_cast<double>(job_.members) * rounds_;
  const double all_events = all_members * job_.expected_collisions();
  Progress progress;
  if (job_.options.on_progress) {
    progress = [&](u64 finished, u64 events) {
      const auto now = std::chrono::steady_clock::now();
      if (now - last_report_ < std::chrono::milliseconds(100)) return;
      last_report_ = now;
      const double by_members = static_cast<double>(members_done_ + finished) / all_members;
      const double by_events = static_cast<double>(events_done_ + events) / all_events;
      // With a way out, the number of collisions to come is only a guess.
      const double share =
          job_.model.structure.has_way_out() ? by_members : std::max(by_members, by_events);
      job_.options.on_progress(std::min(share, 1.0), events_done_ + events);
    };
  }
  Tally tally = backend.run(job_.model, members, progress);
  members_done_ += members.count;
  events_done_ += tally.totals.counts.events;
  return tally;
}

Result Session::finish(const Counts& counts) {
  result_.counts = {.members = counts.finished(),
                    .collisions = counts.events,
                    .completed = counts[Fate::kCompleted],
                    .escaped = counts[Fate::kEscaped],
                    .capped = counts[Fate::kCapped] + counts[Fate::kEndless],
                    .pinned = counts[Fate::kPinned],
                    .lost = counts[Fate::kLost],
                    .frozen = counts[Fate::kFrozen],
                    .corners = counts.corners};
  result_.digest = fmt::format("{:016x}", counts.digest);
  if (const u64 failed = counts[Fate::kLost] + counts[Fate::kFrozen]; failed != 0) {
    result_.warnings.push_back(
        fmt::format("{} members were lost or froze, and are left out of the estimates; this is a "
                    "fault in carom",
                    failed));
  }
  if (counts[Fate::kCapped] != 0 && !job_.model.structure.has_way_out()) {
    result_.warnings.push_back(
        fmt::format("{} members were stopped after {:.3g} collisions, before their time was up; "
                    "give --collisions to allow more",
                    counts[Fate::kCapped], job_.model.settings.max_collisions));
  }
  if (const auto bias = static_cast<double>(job_.geometry.sealing_bias()); bias > 1e-3) {
    result_.warnings.push_back(
        fmt::format("gaps too narrow for this precision were closed, which lengthens the mean free "
                    "time by {:.2g}%",
                    100 * bias));
  }
  if (counts[Fate::kEndless] != 0) {
    result_.warnings.push_back(
        fmt::format("{} of the members flew a length of {:.3g} down a corridor without a "
                    "collision; they count as "
                    "capped and left out of the estimates, and --time would follow them further",
                    counts[Fate::kEndless], job_.model.settings.max_flight * job_.length_unit()));
  }
  if (counts[Fate::kPinned] == counts.finished())
    result_.warnings.emplace_back("every orbit is pinned: it circles for ever without a collision");
  result_.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - job_.began).count();
  return std::move(result_);
}

}  // namespace engine
}  // namespace carom
