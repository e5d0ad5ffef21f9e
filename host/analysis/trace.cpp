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
  const auto [x, y, vx, vy] = job.to_scene(leg.to, leg.speed);
  return {
      time_at(job, leg, leg.length),      x,       y, vx, vy, static_cast<int>(leg.face->obstacle),
      leg.arc_length * job.length_unit(), leg.sine};
}

/// Rows at whole multiples of an interval.
class Sampler {
 public:
  Sampler(const Job& job, double interval) : job_(job), interval_(interval) {}

  void sample(const Leg& leg, const std::function<void(const TraceRow&)>& on_row) {
    constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
    const double begin = time_at(job_, leg, 0);
    // Three steps of 0.1 overshoot a limit of 0.3, and should not.
    const double end =
        leg.collides ? time_at(job_, leg, leg.length) : job_.options.time.value() * (1 + 1e-14);
    for (; static_cast<double>(next_) * interval_ <= end; ++next_) {
      const double t = static_cast<double>(next_) * interval_;
      const double along = (t - begin) / job_.time_unit() * leg.speed;
      const auto [x, y, vx, vy] =
          job_.to_scene({leg.from.at(along), leg.from.direction}, leg.speed);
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
    const auto free_time =
        static_cast<double>(job.geometry.drawn.mean_free_path()) * job.time_unit();
    if (job.expected_collisions() * free_time > kMostSamples * *every) {
      throw InputError({"--every"}, "this would be over 1e12 rows");
    }
    sampler.emplace(job, *every);
  }

  engine::Session session(job, "cpu (one member)", 1);
  const auto show = [&](const Leg& leg) {
    if (sampler) {
      sampler->sample(leg, on_row);
    } else if (leg.collides) {
      on_row(collision_row(job, leg));
    }
  };
  Totals totals;
  totals.add(engine::replay(job, member, show), 1);
  session.result().estimates = analysis::estimates_of(job, totals);
  return session.finish(totals.counts);
}

}  // namespace carom
