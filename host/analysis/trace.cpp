#include <fmt/format.h>

#include <limits>

#include "host/analysis/ensemble.hpp"
#include "host/engine/replay.hpp"
#include "host/engine/session.hpp"

namespace carom {
namespace {

using engine::Job;
using engine::Leg;

constexpr double kMostSamples = 1e12;

double time_at(const Job& job, const Leg& leg, double along) {
  return (leg.path_before + along) / leg.speed * job.time_unit();
}

TraceRow collision_row(const Job& job, const Leg& leg) {
  const auto [x, y, vx, vy] = job.to_scene(ray_of(leg.to), leg.speed, leg.cell);
  return {
      time_at(job, leg, leg.length),      x,       y, vx, vy, static_cast<int>(leg.face->obstacle),
      leg.arc_length * job.length_unit(), leg.sine};
}

/// Rows at whole multiples of an interval.
class Sampler {
 public:
  Sampler(const Job& job, double interval) : job_(job), interval_(interval) {}

  void sample(const Leg& leg, double end, const std::function<void(const TraceRow&)>& on_row) {
    constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
    const double begin = time_at(job_, leg, 0);

    for (; static_cast<double>(next_) * interval_ <= end; ++next_) {
      const double t = static_cast<double>(next_) * interval_;
      const double along = (t - begin) / job_.time_unit() * leg.speed;
      const auto [x, y, vx, vy] = job_.to_scene(leg.after(along), leg.speed, leg.cell);
      on_row({t, x, y, vx, vy, -1, kNone, kNone});
    }
  }

 private:
  const Job& job_;
  double interval_;
  u64 next_ = 1;
};

}  // namespace

Result trace(const Scene& scene, const Options& options,
             const std::function<void(const TraceRow&)>& on_row) {
  const Job job("trace", scene, options);
  const u64 member = job.options.member.value_or(0);
  const billiard::StartKind starts = job.model.structure.starts;
  const bool is_counted = options.members || starts == billiard::StartKind::kGrid ||
                          starts == billiard::StartKind::kListed;
  if (is_counted && member >= job.members) {
    throw InputError({"--member"}, fmt::format("the run's members are 0 to {}", job.members - 1));
  }
  std::optional<Sampler> sampler;
  if (const auto every = job.options.every) {
    const double free_time = job.free_path() * job.time_unit();
    if (job.expected_collisions() * free_time > kMostSamples * *every) {
      throw InputError({"--every"}, "this would be over 1e12 rows");
    }
    sampler.emplace(job, *every);
  }

  engine::Session session(job, "cpu (one member)", 1);
  Leg last{};
  const auto show = [&](const Leg& leg) {
    if (sampler) {
      sampler->sample(leg, time_at(job, leg, leg.length), on_row);
      last = leg;
    } else if (leg.collides) {
      on_row(collision_row(job, leg));
    }
  };
  Totals totals;
  const Outcome outcome = engine::replay(job, member, show);
  const bool ran_out_of_time =
      (outcome.fate == Fate::kCompleted || outcome.fate == Fate::kCapped) && !last.collides;
  // Three steps of 0.1 overshoot a limit of 0.3, and should not.
  if (sampler && ran_out_of_time)
    sampler->sample(last, job.options.time.value() * (1 + 1e-14), on_row);
  totals.add(outcome, 1);
  session.result().estimates = analysis::estimates_of(job, totals);
  return session.finish(totals.counts);
}

}  // namespace carom
