#pragma once

#include "carom/billiard/billiard.hpp"
#include "carom/flow/audit.hpp"
#include "carom/flow/code.hpp"
#include "carom/flow/observers.hpp"
#include "carom/flow/pacer.hpp"
#include "carom/flow/starts.hpp"

namespace carom::flow {

/// Sees nothing of the steps, and lets the compiler know.
struct NoWitness {
  static constexpr bool kWantsPlaces = false;

  template <class Real>
  CAROM_FN void step(const Stride<Real>& /*stride*/, const Member<Real>& /*before*/) const {}
  CAROM_FN void collision(const Impact& /*impact*/, const Member<double>& /*after*/) const {}
};

/// Point particles under forces, as a System. A member's steps do not depend on where its bursts
/// end, so a burst ends as soon as a lane is free.
template <class Code>
struct Flow {
  template <class Real>
  using Member = flow::Member<Real>;
  using Number = double;

  billiard::Structure structure;
  const billiard::Settings& settings;
  Inputs<double> inputs;
  const Dynamics& dynamics;
  Code code;

  static CAROM_FN int member_fields() { return sizeof(Member<double>) / sizeof(double); }
  static CAROM_FN u64 events_of(const Member<double>& member) {
    return static_cast<u64>(member.collisions);
  }

  /// Calls `use` with the World.
  template <class Use>
  CAROM_FN auto with_world(Use use) const {
    Storage<Area::kProbe, double> probe(code, dynamics);
    return use(world_in(probe.data));
  }

  template <class Real>
  CAROM_FN Member<Real> start(const Real& index) const {
    Member<Real> members;
    for (int i = 0; i < Lanes<Real>::kCount; ++i)
      copy_lane(start_one(*this, lane(index, i)), 0, members, i);
    return members;
  }

  template <class Real, Sink<Real> SinkType, class Witness = NoWitness>
  CAROM_FN void advance(Member<Real>& members, SinkType& sink, const Witness& witness = {}) const {
    Storage<Area::kProbe, double> probe(code, dynamics);
    Storage<Area::kAudited, Real> audited(code, dynamics);
    Storage<Area::kValues, Real> values(code, dynamics);
    Storage<Area::kTails, Real> tails(code, dynamics);
    Storage<Area::kTerms, Real> terms(code, dynamics);
    const series::Room<Real> room{values.data, tails.data, terms.data};
    const Program program{dynamics.listing, inputs.lists};
    const World world = world_in(probe.data);
    const observe::Context<double> run = context();
    const Observers<SinkType> observers{world, run, sink};
    const auto running = members.fate == code_of(Fate::kRunning);
    if (!any(running)) return;
    CAROM_ROLLED
    for (int steps = 0; steps < settings.burst_length; ++steps) {
      Real variables[series::kVariables];
      world.load(members, variables);
      series::expand(program, inputs.numbers + dynamics.numbers_at, variables, members.unit, room);
      const series::Outline outline = program.outline();
      Stride<Real> stride{room, static_cast<int>(outline.order), members.path, members.unit};
      const auto holding =
          Pacer<Real>(world, outline, stride)
              .pace(running, {variables[series::kOffsetX], variables[series::kOffsetY]},
                    (settings.max_time - members.path) - members.time_rest);
      if (!dynamics.is_exact)
        Audit<Program, Real>{world, program, members, stride, audited.data}.run(holding, variables);
      members.unit = clamp(stride.next_unit, Real(kLeastUnit), Real(kMostUnit));
      observers.see(stride, members);
      witness.step(stride, members);
      move(stride, outline.coordinates > 2, members);
      for_each_lane(running && stride.event >= Real(0), [&](int i) CAROM_LAMBDA {
        with_lane(
            members, i,
            [&](Member<double>& member)
                CAROM_LAMBDA { meet(observers, witness, stride, i, member); },
            outline.coordinates > 2 ? member_fields() : billiard::kPlainFields);
      });
      members.free_steps = zero_unless(members.flight > Real(0), members.free_steps + 1);
      if (outline.coordinates > 2) observers.rescale(members);
      if (dynamics.is_periodic) fold(world, members);
      settle(stride, running, members);
      if (any(running && members.fate != code_of(Fate::kRunning))) return;
    }
  }

  template <class SinkType>
  CAROM_FN void finish(Member<double>& member, SinkType& sink) const {
    finish_one(*this, member, sink);
  }

  CAROM_FN observe::Context<double> context() const {
    return {structure.observers, settings.observers,   {structure.layout, inputs},
            inputs.numbers,      settings.starts.seed, is_on_the_boundary(structure.starts)};
  }

 private:
  using Program = typename Code::Program;
  template <Area kArea, class Real>
  using Storage = typename Code::template Storage<kArea, Real>;

  /// A first guess at a step's time.
  static constexpr double kFirstUnit = 0x1p-4;
  /// In a run that counts collisions, a flight of more steps is endless.
  static constexpr double kMostFreeSteps = 0x1p15;
  /// After so many steps in a row that are shorter than this, a member is stuck.
  static constexpr double kMostIdleSteps = 0x1p14, kIdleStep = 0x1p-22;
  /// From here on a member has escaped, whatever the force.
  static constexpr double kFarthest = 0x1p40;
  /// A member whose motion breaks down so far out has run away, and one so fast has been crushed.
  static constexpr double kRunaway = 0x1p10, kCrushed = 0x1p14;

  CAROM_FN World world_in(double* probe_values) const {
    return {dynamics, {structure.layout, inputs}, inputs.numbers, inputs.lists, probe_values};
  }

  static CAROM_FN Member<double> start_one(const Flow& flow, double index);

  template <class SinkType>
  static CAROM_FN void finish_one(const Flow& flow, Member<double>& member, SinkType& sink) {
    flow.with_world([&](const World& world) CAROM_LAMBDA {
      if (is_sound(fate_of(member.fate))) {
        if (!world.holds(member)) member.fate = code_of(Fate::kLost);
        if (!is_moderate(world.energy_of(member))) member.fate = code_of(Fate::kSingular);
      }
      const Fate fate = fate_of(member.fate);
      if (fate == Fate::kSingular && size_at(member.ray.origin) > kRunaway &&
          is_moderate(sum_of_sizes(member.ray.direction)))
        member.fate = code_of(Fate::kEscaped);
      if ((fate == Fate::kLost || fate == Fate::kSettled) &&
          sum_of_sizes(member.ray.direction) > kCrushed)
        member.fate = code_of(Fate::kSingular);
      billiard::account(member, flow.dynamics.is_periodic, sink);
      const observe::Context<double> run = flow.context();
      Observers<SinkType>{world, run, sink}.report(member);
    });
  }

  /// Kahan's summation keeps the rounding of many short steps from adding up.
  template <class Real>
  static CAROM_FN void add_to(Real& sum, Real& rest, const Real& term, const MaskOf<Real>& lanes) {
    const Real whole = term + rest;
    const Real next = sum + whole;
    rest = select(lanes, whole - (next - sum), rest);
    sum = select(lanes, next, sum);
  }

  template <class Real>
  CAROM_FN void move(const Stride<Real>& stride, bool is_perturbed, Member<Real>& members) const {
    const auto moves = stride.length > Real(0);
    const auto advanced = [&](u32 first) CAROM_LAMBDA {
      return stride.term(first, 0) + zero_unless(moves, stride.change(first, stride.length));
    };
    const Vec2<Real> way = stride.change(series::kX, stride.length);
    add_to(members.ray.origin.x, members.position_rest.x, way.x, moves);
    add_to(members.ray.origin.y, members.position_rest.y, way.y, moves);
    members.ray.direction = advanced(series::kVx);
    if (is_perturbed)
      members.perturbation = {advanced(series::kShiftX), advanced(series::kShiftVx)};

    const Real time = stride.length * stride.unit;
    add_to(members.path, members.time_rest, time, moves);
    members.flight = members.flight + time;

    members.idle_steps =
        zero_unless(time + sum_of_sizes(way) < Real(kIdleStep), members.idle_steps + 1);
  }

  /// How fast a watched formula rises at the end of a step.
  template <class Real>
  static CAROM_FN double rate_of(const Watch& watch, const Stride<Real>& stride, int i) {
    return lane(stride.room.values[watch.scale], i) / lane(stride.unit, i) *
           Strand::of(stride.room[watch.series], stride.order, i)
               .at(lane(stride.length, i), 0)
               .slope;
  }

  template <class SinkType, class Witness, class Real>
  CAROM_FN void meet(const Observers<SinkType>& observers, const Witness& witness,
                     const Stride<Real>& stride, int i, Member<double>& member) const {
    const World& world = observers.world;
    const auto event = static_cast<u32>(lane(stride.event, i));
    const double rate = world.is_perturbed() && event < world.first_wall()
                            ? rate_of(world.watch(event), stride, i)
                            : 0;
    const Arc arc = stride.arc(i);
    const Vec2<double> acceleration = arc.velocity.at(arc.length).velocity / arc.unit;
    const Impact impact =
        Rebound(world, member, acceleration, structure.stops.at_doors)
            .at(event, rate, Witness::kWantsPlaces || structure.observers.boundary_map);
    if (!impact.happens) return;
    observers.see(impact, member);
    witness.collision(impact, member);
  }

  template <class Real>
  static CAROM_FN void fold(const World& world, Member<Real>& members) {
    const Vec2<Real> cells = world.cell_of(members.ray.origin);
    members.ray.origin = world.moved(members.ray.origin, -cells);
    members.cell = members.cell + cells;
  }

  /// Decides who has finished.
  template <class Real>
  CAROM_FN void settle(const Stride<Real>& stride, const MaskOf<Real>& running,
                       Member<Real>& members) const {
    const auto time_is_up = running && stride.event == Real(kTimeIsUp);
    members.path = select(time_is_up, Real(settings.max_time), members.path);
    Real fate(code_of(Fate::kRunning));
    const auto ends = [&fate](const MaskOf<Real>& lanes, Fate as)
                          CAROM_LAMBDA { fate = select(lanes, Real(code_of(as)), fate); };
    ends(members.collisions >= settings.max_collisions,
         settings.collisions_are_a_cap ? Fate::kCapped : dynamics.at_limit);
    if (!structure.stops.at_time) ends(members.free_steps >= kMostFreeSteps, Fate::kEndless);
    ends(time_is_up, dynamics.at_limit);
    ends(size_at(members.ray.origin) > kFarthest, Fate::kEscaped);
    const auto is_stuck = members.idle_steps >= kMostIdleSteps;
    ends(is_stuck || stride.event == Real(kSingularity), Fate::kSingular);
    ends(is_stuck && (members.free_steps < members.idle_steps ||
                      sum_of_sizes(members.ray.direction) < kIdleStep),
         Fate::kSettled);
    members.fate = select(members.fate == code_of(Fate::kRunning), fate, members.fate);
  }
};

template <class Code>
CAROM_FN Member<double> Flow<Code>::start_one(const Flow& flow, double index) {
  return flow.with_world([&](const World& world) CAROM_LAMBDA {
    const billiard::Settings& settings = flow.settings;
    Member<double> member =
        Starter(world, settings.starts, index)
            .start(flow.structure.starts,
                   reinterpret_cast<const billiard::GivenStart*>(flow.inputs.starts));
    member.unit = kFirstUnit;
    member.first_energy = world.energy_of(member);
    member.energy_scale = max(abs(member.first_energy), World::kinetic_energy_of(member));
    if (member.energy_scale == 0) member.energy_scale = 1;
    member.shares = uniform_pair<double>(settings.starts.seed, index, Purpose::kDensityPhase, 0);
    member.journey = {member.ray, member.cell};
    // Its ratios are irrational, so that it lies in no invariant subspace by accident.
    const double size = settings.observers.lyapunov.first_size;
    member.perturbation = {{size, size * kPi / 4},
                           {size * -0.5772156649015329, size * 0.3678794411714423}};
    if (settings.observers.lyapunov.transient_collisions == 0 && !flow.structure.observers.chaos)
      member.tangent.origin_size_squared =
          size_of(member.perturbation) * size_of(member.perturbation);
    return member;
  });
}

}  // namespace carom::flow
