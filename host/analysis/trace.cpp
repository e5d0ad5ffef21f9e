#include <fmt/format.h>

#include <limits>

#include "host/analysis/gates.hpp"
#include "host/analysis/studies.hpp"
#include "host/engine/replay.hpp"
#include "host/engine/results.hpp"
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

/// Rows where a path crosses the section, up to the parameter `limit`.
void show_crossings(const Job& job, const Leg& leg, double limit,
                    const std::function<void(const TraceRow&)>& on_row) {
  observe::for_each_crossing(
      job.model.settings.observers.section.gates, job.model.numbers.data(), leg.from, limit,
      [&](const observe::Crossing<double>& crossing) {
        const auto [x, y, vx, vy] =
            job.to_scene(ray_of(leg.from.after(crossing.parameter)), leg.speed, leg.cell);
        on_row({time_at(job, leg, leg.from.time_to(crossing.parameter)), x, y, vx, vy, -1,
                crossing.place * job.length_unit(), crossing.sine});
      });
}

void plan_trace(Job& job, const Options& given) {
  const bool is_counted = given.members || job.has_counted_starts();
  if (is_counted && job.options.member.value_or(0) >= job.members)
    throw InputError({"--member"}, fmt::format("the run's members are 0 to {}", job.members - 1));
  if (given.section) {
    if (given.every) throw InputError("give either --section or --every, not both");
    job.options.every.reset();
    job.model.settings.observers.section.gates = analysis::place_gates(job, *given.section);
  }
  const double duration = job.expected_collisions() * job.free_path() * job.time_unit();
  if (duration > kMostSamples * job.options.every.value_or(HUGE_VAL))
    throw InputError({"--every"}, "this would be over 1e12 rows");
}

}  // namespace

Result trace(const Scene& scene, const Options& options,
             const std::function<void(const TraceRow&)>& on_row) {
  if (!options.sweeps.empty()) throw InputError("a trace follows one member, and cannot be swept");
  engine::Session session("trace", scene, options, [&](Job& job) { plan_trace(job, options); });
  const Job& job = session.points().first();
  std::optional<Sampler> sampler;
  if (job.options.every) sampler.emplace(job, *job.options.every);
  session.announce("cpu (one member)");

  Leg last{};
  const auto show = [&](const Leg& leg) {
    if (sampler) {
      sampler->sample(leg, time_at(job, leg, leg.length), on_row);
      last = leg;
    } else if (options.section) {
      show_crossings(job, leg, leg.parameter, on_row);
    } else if (leg.collides) {
      on_row(collision_row(job, leg));
    }
  };
  const billiard::Particle<double> member =
      engine::replay(job, job.options.member.value_or(0), show);
  const Fate fate = fate_of(member.fate);
  const bool ran_out_of_time =
      (fate == Fate::kCompleted || fate == Fate::kCapped) && !last.collides;
  // Three steps of 0.1 overshoot a limit of 0.3, and should not.
  if (sampler && ran_out_of_time)
    sampler->sample(last, job.options.time.value() * (1 + 1e-14), on_row);
  const auto [ray, limit] = observe::Farewell::of(member);
  show_crossings(job, {.from = ray, .path_before = member.path, .speed = member.speed}, limit,
                 on_row);

  Tally tally(job.model, 0);
  engine::account(job, member, tally);
  Result result = engine::result_of(job, tally.counts());
  analysis::collect_lifetimes(job, tally, result);
  return session.finish({std::move(result)});
}

}  // namespace carom
