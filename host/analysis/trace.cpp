#include "host/analysis/trace.hpp"

#include <fmt/format.h>

#include <limits>

#include "carom/flow/observers.hpp"
#include "host/analysis/gates.hpp"
#include "host/analysis/studies.hpp"
#include "host/analysis/trees.hpp"
#include "host/analysis/worlds.hpp"
#include "host/engine/flow_replay.hpp"
#include "host/engine/replay.hpp"
#include "host/engine/results.hpp"
#include "host/engine/session.hpp"

namespace carom {
namespace {

using analysis::OnRow;
using analysis::Tracing;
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
  Sampler(const Job& job, const Tracing& tracing, const OnRow& on_row)
      : interval_(job.options.every.value_or(HUGE_VAL)),
        on_row_(on_row),
        next_(tracing.begins_at_zero && job.options.every ? 0 : 1) {}

  template <class StateAt>
  void sample_until(double end, StateAt state_at) {
    constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
    for (; static_cast<double>(next_) * interval_ <= end; ++next_) {
      const double t = static_cast<double>(next_) * interval_;
      const auto [x, y, vx, vy] = state_at(t);
      on_row_({t, x, y, vx, vy, -1, kNone, kNone});
    }
  }

 private:
  double interval_;
  const OnRow& on_row_;
  u64 next_;
};

/// Three steps of 0.1 overshoot a limit of 0.3, and should not.
double last_sample(const Job& job) { return job.options.time.value() * (1 + 1e-14); }

/// Rows where a path crosses the section, up to the parameter `limit`.
void show_crossings(const Job& job, const Leg& leg, double limit, const OnRow& on_row) {
  observe::for_each_crossing(
      job.model.settings.observers.section.gates, job.model.numbers.data(), leg.from, limit,
      [&](const observe::Crossing<double>& crossing) {
        const auto [x, y, vx, vy] =
            job.to_scene(ray_of(leg.from.after(crossing.parameter)), leg.speed, leg.cell);
        on_row({time_at(job, leg, leg.from.time_to(crossing.parameter)), x, y, vx, vy, -1,
                crossing.place * job.length_unit(), crossing.sine});
      });
}

/// A pinned orbit ends as soon as that is known. Without a time, it goes round once.
void sample_circle(const Job& job, Sampler& sampler) {
  const double omega = job.scene.omega;
  const Start start = engine::start_of(job, job.options.member.value_or(0));
  const Vec2<double> first{start[2], start[3]};
  sampler.sample_until(
      job.options.time ? last_sample(job) : 2 * kPi / std::abs(omega) * (1 + 1e-14),
      [&](double t) -> Start {
        const Vec2<double> velocity = rotate(first, direction_at(omega * t));
        const Vec2<double> moved = left_of(first - velocity) / omega;
        return {start[0] + moved.x, start[1] + moved.y, velocity.x, velocity.y};
      });
}

Tally trace_billiard(const Job& job, const Tracing& tracing, const OnRow& on_row) {
  Sampler sampler(job, tracing, on_row);
  Leg last{};
  const auto state_at = [&](double t) {
    const double along = (t - time_at(job, last, 0)) / job.time_unit() * last.speed;
    return job.to_scene(last.after(along), last.speed, last.cell);
  };
  const auto show = [&](const Leg& leg) {
    last = leg;
    if (job.options.every) {
      sampler.sample_until(time_at(job, leg, leg.length), state_at);
    } else if (tracing.has_section) {
      show_crossings(job, leg, leg.parameter, on_row);
    } else if (leg.collides) {
      on_row(collision_row(job, leg));
    }
  };
  const billiard::Particle<double> member =
      engine::replay(job, job.options.member.value_or(0), show);
  const Fate fate = fate_of(member.fate);
  if (job.options.every && (fate == Fate::kCompleted || fate == Fate::kCapped) && !last.collides)
    sampler.sample_until(last_sample(job), state_at);
  if (job.options.every && fate == Fate::kPinned && member.collisions == 0 &&
      job.scene.omega != 0 && (job.options.time || tracing.begins_at_zero))
    sample_circle(job, sampler);
  const auto [ray, limit] = observe::Farewell::of(member);
  show_crossings(job, {.from = ray, .path_before = member.path, .speed = member.speed}, limit,
                 on_row);

  Tally tally(job.model, 0);
  engine::account(job, member, tally);
  return tally;
}

Tally trace_flow(const Job& job, const Tracing& tracing, const OnRow& on_row) {
  Sampler sampler(job, tracing, on_row);
  const observe::Gates& gates = job.model.settings.observers.section.gates;
  const auto step = [&](const flow::Stride<double>& stride, const flow::Member<double>& member) {
    const flow::Arc arc = stride.arc(0);
    if (arc.length == 0) return;
    const auto state_at = [&](double s) {
      const flow::State<double> there = arc.at(s);
      return job.to_scene({there.position, there.velocity}, 1, member.cell);
    };
    sampler.sample_until(
        stride.event == double{flow::kTimeIsUp} ? last_sample(job)
                                                : arc.time_at(arc.length) * job.time_unit(),
        [&](double t) { return state_at((t / job.time_unit() - arc.time) / arc.unit); });
    std::map<double, TraceRow> crossings;
    for (const observe::Gate& gate :
         std::span(reinterpret_cast<const observe::Gate*>(job.model.numbers.data() + gates.first),
                   gates.count)) {
      flow::for_each_crossing(gate, arc, [&](double s, double place, double sine) {
        const auto [x, y, vx, vy] = state_at(s);
        crossings[s] = {arc.time_at(s) * job.time_unit(), x,   y, vx, vy, -1,
                        place * job.length_unit(),        sine};
      });
    }
    for (const auto& [s, row] : crossings) on_row(row);
  };
  const auto collision = [&](const flow::Impact& impact, const flow::Member<double>& member) {
    if (job.options.every || tracing.has_section) return;
    const auto [x, y, vx, vy] = job.to_scene(member.ray, 1, member.cell);
    on_row({member.path * job.time_unit(), x, y, vx, vy, static_cast<int>(impact.obstacle),
            impact.place * job.length_unit(), impact.sine});
  };
  return engine::replay_flow(job, job.options.member.value_or(0), {step, collision});
}

}  // namespace

void analysis::plan_trace(Job& job, const Options& given) {
  const bool is_counted = given.members || job.has_counted_starts() ||
                          (job.model.world && job.model.world->placement.is_given);
  if (is_counted && job.options.member.value_or(0) >= job.members)
    throw InputError({"--member"}, fmt::format("the run's members are 0 to {}", job.members - 1));
  if (job.model.world) {
    plan_world_trace(job);
    return;
  }
  if (job.model.tree) {
    plan_tree_trace(job);
    return;
  }
  job.options.observe.value().erase(Observer::kEnergy);
  plan_energy(job);
  if (given.section) {
    if (given.every) throw InputError("give either --section or --every, not both");
    job.options.every.reset();
    job.model.settings.observers.section.gates = place_gates(job, *given.section);
  }
  const double duration = job.expected_collisions() * job.free_path() * job.time_unit();
  if (duration > kMostSamples * job.options.every.value_or(HUGE_VAL))
    throw InputError({"--every"}, "this would be over 1e12 rows");
}

Result analysis::trace_member(const Job& job, const Tracing& tracing, const OnRow& on_row) {
  if (job.model.world) return trace_world(job, tracing.begins_at_zero, on_row);
  if (job.model.tree) return trace_tree(job, on_row);
  const Tally tally = (job.model.dynamics ? trace_flow : trace_billiard)(job, tracing, on_row);
  Result result = engine::result_of(job, tally.counts());
  collect_lifetimes(job, tally, result);
  collect_energy(job, tally, result);
  return result;
}

Result trace(const Scene& scene, const Options& options, const OnRow& on_row) {
  if (!options.sweeps.empty()) throw InputError("a trace follows one member, and cannot be swept");
  engine::Session session("trace", scene, options,
                          [&](Job& job) { analysis::plan_trace(job, options); });
  session.announce("cpu (one member)");
  return session.finish(
      {analysis::trace_member(session.points().first(), {options.section.has_value()}, on_row)});
}

}  // namespace carom
