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

using engine::Job;
using engine::Leg;
using OnRow = std::function<void(const TraceRow&)>;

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
  Sampler(double interval, const OnRow& on_row) : interval_(interval), on_row_(on_row) {}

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
  u64 next_ = 1;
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

void plan_trace(Job& job, const Options& given) {
  const bool is_counted = given.members || job.has_counted_starts() ||
                          (job.model.world && job.model.world->placement.is_given);
  if (is_counted && job.options.member.value_or(0) >= job.members)
    throw InputError({"--member"}, fmt::format("the run's members are 0 to {}", job.members - 1));
  if (job.model.world) {
    analysis::plan_world_trace(job);
    return;
  }
  if (job.model.tree) {
    analysis::plan_tree_trace(job);
    return;
  }
  job.options.observe.value().erase(Observer::kEnergy);
  analysis::plan_energy(job);
  if (given.section) {
    if (given.every) throw InputError("give either --section or --every, not both");
    job.options.every.reset();
    job.model.settings.observers.section.gates = analysis::place_gates(job, *given.section);
  }
  const double duration = job.expected_collisions() * job.free_path() * job.time_unit();
  if (duration > kMostSamples * job.options.every.value_or(HUGE_VAL))
    throw InputError({"--every"}, "this would be over 1e12 rows");
}

Tally trace_billiard(const Job& job, bool has_section, const OnRow& on_row) {
  Sampler sampler(job.options.every.value_or(HUGE_VAL), on_row);
  Leg last{};
  const auto state_at = [&](double t) {
    const double along = (t - time_at(job, last, 0)) / job.time_unit() * last.speed;
    return job.to_scene(last.after(along), last.speed, last.cell);
  };
  const auto show = [&](const Leg& leg) {
    last = leg;
    if (job.options.every) {
      sampler.sample_until(time_at(job, leg, leg.length), state_at);
    } else if (has_section) {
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
  const auto [ray, limit] = observe::Farewell::of(member);
  show_crossings(job, {.from = ray, .path_before = member.path, .speed = member.speed}, limit,
                 on_row);

  Tally tally(job.model, 0);
  engine::account(job, member, tally);
  return tally;
}

Tally trace_flow(const Job& job, bool has_section, const OnRow& on_row) {
  Sampler sampler(job.options.every.value_or(HUGE_VAL), on_row);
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
    if (job.options.every || has_section) return;
    const auto [x, y, vx, vy] = job.to_scene(member.ray, 1, member.cell);
    on_row({member.path * job.time_unit(), x, y, vx, vy, static_cast<int>(impact.obstacle),
            impact.place * job.length_unit(), impact.sine});
  };
  return engine::replay_flow(job, job.options.member.value_or(0), {step, collision});
}

}  // namespace

Result trace(const Scene& scene, const Options& options, const OnRow& on_row) {
  if (!options.sweeps.empty()) throw InputError("a trace follows one member, and cannot be swept");
  engine::Session session("trace", scene, options, [&](Job& job) { plan_trace(job, options); });
  const Job& job = session.points().first();
  session.announce("cpu (one member)");
  if (job.model.world) return session.finish({analysis::trace_world(job, on_row)});
  if (job.model.tree) return session.finish({analysis::trace_tree(job, on_row)});
  const Tally tally =
      (job.model.dynamics ? trace_flow : trace_billiard)(job, options.section.has_value(), on_row);
  Result result = engine::result_of(job, tally.counts());
  analysis::collect_lifetimes(job, tally, result);
  analysis::collect_energy(job, tally, result);
  return session.finish({std::move(result)});
}

}  // namespace carom
