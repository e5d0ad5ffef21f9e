#pragma once

#include "carom/ensemble/system.hpp"
#include "carom/math/random.hpp"
#include "carom/tree/observers.hpp"

namespace carom::tree {

/// A tree of springs in the wind, as a System whose lanes may come from different tasks.
///
/// A GPU thread holds a small tree in its registers for a burst. `kHeld` is then its number of
/// nodes.
template <class Scalar, int kHeld = 0>
struct Tree {
  using Parameters = Settings;
  template <class Real>
  using Member = tree::Member<Real>;

  Structure structure;
  const Settings& settings;
  Inputs<Scalar> inputs;

  template <class Real>
  CAROM_FN u64 member_bytes() const {
    return Body<Real>(structure, nullptr).bytes;
  }

  template <class Real>
  CAROM_FN void start(Member<Real>& member, double index, int own = 0) const {
    const Body<Real> body(structure, &member);
    load_laws(body, own);
    const Vec2<double> shares = place_in_ranges(index);
    const double wavelength = settings.wavelength.at(shares.x);
    Diary& diary = member.diaries[own];
    diary.index = index;
    diary.magnitude = settings.magnitude.at(shares.y);
    diary.warm_up = warm_up_for(wavelength);
    diary.takes_back = false;
    set_lane(member.wavelength, own, wavelength);
    set_lane(member.strength, own, settings.force_scale * diary.magnitude);
    set_lane(member.largest_spread, own,
             static_cast<Scalar>(structure.nodes * settings.farthest * settings.farthest));
    put_at_rest(member, body, own);
  }

  /// Moves one of this task's trees between lanes of packs or plain members.
  template <class From, class To>
  CAROM_FN void copy(const Member<From>& from, int from_lane, Member<To>& to, int to_lane) const {
    const Body<From> source(structure, const_cast<Member<From>*>(&from));
    const Body<To> target(structure, &to);
    const auto copy_some = [&](const auto* numbers, auto* copies, int count = 1) CAROM_LAMBDA {
      for (int i = 0; i < count; ++i) set_lane(copies[i], to_lane, lane(numbers[i], from_lane));
    };
    copy_some(&from.fate, &to.fate);
    copy_some(&from.clock, &to.clock);
    copy_some(&from.due, &to.due);
    copy_some(&from.wavelength, &to.wavelength);
    copy_some(&from.strength, &to.strength);
    copy_some(&from.largest_spread, &to.largest_spread);
    to.diaries[to_lane] = from.diaries[from_lane];
    copy_some(source.nodes, target.nodes, structure.nodes);
    copy_some(source.tangent, target.tangent, structure.tangents * structure.nodes);
    for (int i = 0; i < kHistory; ++i)
      copy_some(source.row(from.newest + i), target.row(to.newest + i), source.columns);
    load_laws(target, to_lane);
  }

  template <class Real, class SinkType>
  CAROM_FN void advance(Member<Real>& member, SinkType& sink) const {
    advance_mixed(member, [&](int /*lane*/, auto visit) CAROM_LAMBDA { visit(*this, sink); });
  }

  /// The burst ends early when any lane's run does. Nothing depends on where bursts end.
  template <class Real, class WithTaskOf>
  CAROM_FN void advance_mixed(Member<Real>& member, WithTaskOf with_task_of) const {
    const Body<Real> body(structure, &member);
    if (structure.has_tangent()) {
      sway<true>(member, body, with_task_of);
    } else {
      sway<false>(member, body, with_task_of);
    }
    for_each_lane(member.fate == code_of(Fate::kSingular), [&](int own) CAROM_LAMBDA {
      with_task_of(own, [&](const Tree& task, auto& /*sink*/)
                            CAROM_LAMBDA { task.run_again_if_sampled(member, body, own); });
    });
  }

  template <class Real, class SinkType>
  CAROM_FN void finish(Member<Real>& member, SinkType& sink, int own = 0) const {
    const Body<Real> body(structure, &member);
    const Fate fate = fate_of(lane(member.fate, own));
    const double index = member.diaries[own].index;
    u64 hash = stir(stir(0, index), lane(member.clock, own));
    // NaN has other bits on other devices.
    CAROM_ROLLED
    for (int i = 0; i < structure.nodes && is_sound(fate); ++i) {
      const auto [position, velocity] = lane(body.nodes[i], own);
      hash = stir(stir(stir(stir(hash, position.x), position.y), velocity.x), velocity.y);
    }
    Counts::add(sink, {.fate = fate, .events = events_of(member, own), .hash = hash});
    observer(member, body, own, sink).see_end(!is_sound(fate));
    if (settings.has_loss && is_sound(fate))
      settings.objective.add_loss(sink, index, loss_of(body, own));
    // An idle lane turns to NaN, which unlike a fading number is never slow.
    set_lane(member.strength, own, not_a_number());
    set_lane(member.fate, own, code_of(Fate::kCompleted));
  }

  template <class Real>
  static CAROM_FN u64 events_of(const Member<Real>& member, int own = 0) {
    return static_cast<u64>(lane(member.clock, own));
  }

 private:
  static constexpr int kNodeStepsInABurst = 1 << 13;
  /// A perturbation is scaled back when its square leaves this range around 1.
  static constexpr double kLargestTangent = 0x1p30;

  /// Sums over the nodes after a step.
  template <class Real>
  struct Gauges {
    Real spread{}, tangent_square{};
    Vec2<Real> sum, sum_of_sums;
  };

  template <class Real>
  CAROM_FN void load_laws(const Body<Real>& body, int own) const {
    if constexpr (!Plain<Real>) {
      for (int i = 0; i < Laws<Real>::words(structure.nodes); ++i)
        set_lane(body.laws[i], own, inputs.table[i]);
    }
  }

  CAROM_FN Vec2<double> place_in_ranges(double index) const {
    if (settings.grid_columns == 0)
      return uniform_pair<double>(settings.seed, index, Purpose::kWind, 0);
    const auto cell = static_cast<u64>(index);
    const u64 row = cell / settings.grid_columns;
    return {(static_cast<double>(cell % settings.grid_columns) + 0.5) / settings.grid_columns,
            (static_cast<double>(row) + 0.5) / settings.grid_rows};
  }

  /// It leaves whole cycles, so that no phase of the wind weighs more than another.
  CAROM_FN double warm_up_for(double wavelength) const {
    const double rest = (1 - settings.warm_up) * settings.steps;
    const double observed = rest < wavelength ? rest : floor(rest / wavelength) * wavelength;
    return settings.steps - clamp(floor(observed + 0.5), 1.0, settings.steps);
  }

  template <class Real>
  CAROM_FN void put_at_rest(Member<Real>& member, const Body<Real>& body, int own) const {
    Diary& diary = member.diaries[own];
    const auto& laws = *reinterpret_cast<const Laws<Scalar>*>(inputs.table);
    const auto draw = [&](int which) CAROM_LAMBDA {
      return 2.0 * uniform_pair<double>(settings.seed, diary.index, Purpose::kNode, which) -
             Vec2<double>{1, 1};
    };
    const double jitter = diary.index == 0 ? 0 : settings.jitter;
    double tangent_square = 0;
    for_each_node(structure.nodes, structure.branches, [&](const Walk& at) CAROM_LAMBDA {
      const Vec2<double> parent =
          at.parent < 0 ? Vec2<double>{} : lane(body.nodes[at.parent], own).position;
      const Node<double> node{fma(
          static_cast<double>(laws.levels[at.level].to_parent.length),
          fma(jitter, draw(2 * at.node), convert<double>(laws.rest_direction(at.node))), parent)};
      set_lane(body.nodes[at.node], own, node);
      if (structure.has_tangent()) {
        const Vec2<double> shift = draw(2 * at.node + 1);
        set_lane(body.tangent[at.node], own, {shift});
        tangent_square += dot(shift, shift);
      }
      if (structure.watched == 0 || inputs.lists[at.node] == 0) return;
      for (int i = 0; i < kHistory; ++i) set_lane(body.row(i)[inputs.lists[at.node]], own, node);
    });
    for (int i = 0; i < kHistory; ++i) set_lane(*body.row(i), own, {});
    diary.strobes = diary.kept = 0;
    diary.growth = structure.has_tangent() ? -log(tangent_square) / 2 : 0;
    diary.cycles.clear();
    set_lane(member.clock, own, 0.0);
    set_lane(member.due, own, 1.0);
    set_lane(member.fate, own, code_of(Fate::kRunning));
  }

  template <class Real>
  CAROM_FN void run_again_if_sampled(Member<Real>& member, const Body<Real>& body, int own) const {
    Diary& diary = member.diaries[own];
    const Watch& watch = settings.watch;
    if (diary.takes_back || watch.marks_boxes || lane(member.clock, own) <= diary.warm_up ||
        watch.of_steps.count + watch.of_strobes.count == 0)
      return;
    diary.takes_back = true;
    put_at_rest(member, body, own);
  }

  template <class Real, class SinkType>
  CAROM_FN Observer<Real, SinkType> observer(Member<Real>& member, const Body<Real>& body, int own,
                                             SinkType& sink) const {
    return {settings, inputs.numbers, member, body, own, sink};
  }

  template <class Real>
  CAROM_FN double loss_of(const Body<Real>& body, int own) const {
    return settings.objective.evaluate(inputs.numbers, body.variables, 0,
                                       [&](int node, Quantity quantity) CAROM_LAMBDA {
                                         const auto [place, velocity] = lane(body.nodes[node], own);
                                         if (quantity == Quantity::kX)
                                           return settings.root.x + place.x;
                                         if (quantity == Quantity::kY)
                                           return settings.root.y + place.y;
                                         if (quantity == Quantity::kTime) return settings.steps;
                                         return quantity == Quantity::kVx ? velocity.x : velocity.y;
                                       });
  }

  template <class Visit>
  CAROM_FN void for_all_nodes(Visit visit) const {
    for_each_node<kHeld>(structure.nodes, structure.branches, visit);
  }

  template <bool kHasTangent, class Real>
  CAROM_FN Gauges<Real> step(const Laws<Real>& laws, const Real& wind, Node<Real>* nodes,
                             Node<Real>* tangent) const {
    Gauges<Real> gauges;
    for_all_nodes([&](const Walk& at) CAROM_LAMBDA {
      move_node<kHasTangent>(laws, at, structure.nodes, wind, nodes, tangent);
      const Vec2<Real>& position = nodes[at.node].position;
      gauges.spread = dot_plus(position, position, gauges.spread);
      gauges.sum = gauges.sum + position;
      gauges.sum_of_sums = gauges.sum_of_sums + gauges.sum;
      if constexpr (kHasTangent) {
        const auto& [shift, drift] = tangent[at.node];
        gauges.tangent_square = gauges.tangent_square + dot_plus(shift, shift, dot(drift, drift));
      }
    });
    return gauges;
  }

  /// The signature weighs each node differently, from 1 to 2, so that mirrored motions differ in
  /// it.
  template <class Real>
  CAROM_FN void remember(Node<Real>* row, const Gauges<Real>& gauges,
                         const Node<Real>* nodes) const {
    row->position = fma(Real(1.0 / structure.nodes), gauges.sum_of_sums, gauges.sum);
    if (structure.watched == 0) return;
    for_all_nodes([&](const Walk& at) CAROM_LAMBDA {
      if (const u32 column = inputs.lists[at.node]; column != 0) row[column] = nodes[at.node];
    });
  }

  /// Gives the lanes' perturbations unit size, and notes their growth.
  template <class Real>
  CAROM_FN void rescale(Member<Real>& member, const MaskOf<Real>& lanes, const Real& square,
                        Node<Real>* tangent) const {
    for_each_lane(lanes, [&](int own) CAROM_LAMBDA {
      member.diaries[own].growth += log(static_cast<double>(lane(square, own))) / 2;
    });
    const Real factor = select(lanes, Real(1) / sqrt(square), Real(1));
    for_all_nodes([&](const Walk& at) CAROM_LAMBDA {
      tangent[at.node] = {factor * tangent[at.node].position, factor * tangent[at.node].velocity};
    });
  }

  /// After a step at which something is due. `tangent_square` is that of the perturbation.
  template <class Real, class SinkType>
  CAROM_FN void attend(Member<Real>& member, const Body<Real>& body, int own, SinkType& sink,
                       double tangent_square) const {
    Diary& diary = member.diaries[own];
    const double clock = lane(member.clock, own);
    if (structure.has_tangent() && clock == diary.warm_up) diary.growth = -log(tangent_square) / 2;
    set_lane(member.due, own, min(observer(member, body, own, sink).see_step(), settings.steps));
    if (clock < settings.steps) return;
    if (structure.has_tangent()) diary.growth += log(tangent_square) / 2;
    set_lane(member.fate, own, code_of(Fate::kCompleted));
  }

  template <bool kHasTangent, class Real, class WithTaskOf>
  CAROM_FN void burst(Member<Real>& member, const Body<Real>& body, Node<Real>* nodes,
                      Node<Real>* tangent, WithTaskOf with_task_of) const {
    using Double = DoubleOf<Real>;
    const Real* table = body.laws;
    if constexpr (Plain<Real>) table = inputs.hot;
    const auto& laws = *reinterpret_cast<const Laws<Real>*>(table);
    const auto running = member.fate == code_of(Fate::kRunning);
    for (int left = 1 + kNodeStepsInABurst / structure.nodes; left != 0; --left) {
      const Real wind = convert<Real>(member.strength * gust_at(member.clock, member.wavelength));
      const Gauges<Real> gauges = step<kHasTangent>(laws, wind, nodes, tangent);
      member.clock = member.clock + Double(1);
      member.newest = (member.newest + 1) % kHistory;
      remember(body.row(member.newest), gauges, nodes);

      Real square = gauges.tangent_square;
      const auto is_whole = gauges.spread <= member.largest_spread;
      if constexpr (kHasTangent) {
        const auto strays = convert_mask<Real>(running) && is_whole &&
                            (square > Real(kLargestTangent) || square < Real(1 / kLargestTangent));
        if (any(strays)) {
          rescale(member, strays, square, tangent);
          square = select(strays, Real(1), square);
        }
      }
      const auto blows_up = running && !convert_mask<Double>(is_whole);
      const auto is_due = running && member.clock >= member.due;
      if (!any(blows_up || is_due)) continue;
      member.fate = select(blows_up, Double(code_of(Fate::kSingular)), member.fate);
      for_each_lane(is_due && !blows_up, [&](int own) CAROM_LAMBDA {
        with_task_of(own, [&](const Tree& task, auto& sink) CAROM_LAMBDA {
          task.attend(member, body, own, sink, lane(square, own));
        });
      });
      if (any(running && member.fate != code_of(Fate::kRunning))) return;
    }
  }

  template <bool kHasTangent, class Real, class WithTaskOf>
  CAROM_FN void sway(Member<Real>& member, const Body<Real>& body, WithTaskOf with_task_of) const {
    if constexpr (kHeld == 0) {
      burst<kHasTangent>(member, body, body.nodes, body.tangent, with_task_of);
    } else {
      Node<Real> nodes[kHeld];
      Node<Real> tangent[kHeld];
      const auto move = [&](const Node<Real>* from, Node<Real>* to) CAROM_LAMBDA {
        for_all_nodes([&](const Walk& at) CAROM_LAMBDA { to[at.node] = from[at.node]; });
      };
      move(body.nodes, nodes);
      if constexpr (kHasTangent) move(body.tangent, tangent);
      burst<kHasTangent>(member, body, nodes, tangent, with_task_of);
      move(nodes, body.nodes);
      if constexpr (kHasTangent) move(tangent, body.tangent);
    }
  }
};

}  // namespace carom::tree
