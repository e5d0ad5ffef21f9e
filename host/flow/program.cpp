#include "host/flow/program.hpp"

#include <algorithm>
#include <cmath>

#include "host/formula/expansion.hpp"
#include "host/formula/steps.hpp"

namespace carom::flow {
namespace {

using formula::Expansion;
using formula::Expression;
using namespace series;

constexpr int kLeastOrder = 5;

/// A step costs about order², and goes tolerance^(1/order) of the way to the nearest singularity.
/// The order is odd, as the first term left out then changes the energy ten times less.
int order_for(double tolerance) {
  return std::clamp(2 * static_cast<int>(std::lround(-std::log(tolerance) / 4)) + 1, kLeastOrder,
                    kMostOrder);
}

class Assembler {
 public:
  Assembler(Equations& equations, const Wishes& wishes, Model& model, Dynamics& dynamics)
      : equations_(equations),
        graph_(equations.graph),
        wishes_(wishes),
        model_(model),
        dynamics_(dynamics),
        rates_(equations.acceleration.begin(), equations.acceleration.end()) {}

  void assemble() {
    if (wishes_.is_perturbed) {
      for (const Expression& rate : equations_.acceleration) rates_.push_back(perturbed(rate));
    }
    for (u32 i = 0; i < rates_.size(); ++i) expansion_.accelerate(kVx + i, rates_[i]);
    if (wishes_.horizon) watch(Watching::kHorizon, *wishes_.horizon);
    for (std::size_t i = 0; i < equations_.walls.size(); ++i) {
      const Expression level = equations_.walls[i].level;
      watch(Watching::kWall, level, touch_of(level));
      watched_.back().watch.surface_at = model_.place_numbers(std::vector{wishes_.surfaces[i]});
    }
    watch_breaks();
    if (expansion_.series_count() > kMaxSeries) throw formula::TooLarge();
    std::ranges::stable_sort(watched_, {}, [](const Watched& w) { return w.watch.kind; });

    choose_order();
    place_series();
    std::vector<Expression> levels{equations_.potential};
    for (const Equations::Wall& wall : equations_.walls) levels.push_back(wall.level);
    dynamics_.levels = routine_for(levels);
    dynamics_.acceleration = routine_for(equations_.acceleration);
    dynamics_.walls = static_cast<u32>(equations_.walls.size());
    dynamics_.numbers_at = model_.place_numbers(numbers_);
  }

 private:
  struct Watched {
    Watch watch;
    Expression followed, value, scale;
    std::vector<Expression> probed;
  };

  Expression perturbed(Expression f) {
    std::map<std::size_t, Expression> changes;
    for (const u32 i : {kX, kY, kVx, kVy}) changes[i] = graph_.variable(i + kShiftX);
    return variation(f, changes);
  }

  /// In the order of a Touch.
  std::vector<Expression> touch_of(Expression level) const {
    std::vector<Expression> outputs{level};
    for (const u32 by : {kX, kY, kTime}) outputs.push_back(derivative(level, by));
    if (!wishes_.is_perturbed) return outputs;
    for (const u32 by : {kX, kY, kTime}) {
      for (const u32 of : {1, 2}) outputs.push_back(derivative(outputs[of], by));
    }
    outputs.push_back(derivative(outputs[3], kTime));
    return outputs;
  }

  void watch(Watching kind, Expression f, std::vector<Expression> probed = {},
             std::optional<Expression> value = {}) {
    const Expansion::Scaled terms = expansion_.series_of(f);
    watched_.push_back(
        {{kind, terms.series}, f, value.value_or(f), terms.scale, std::move(probed)});
  }

  /// A few times what rounding its variables does to a formula.
  Expression noise_of(Expression f) {
    Expression noise = graph_.number(0);
    for (u32 i = 0; i < kVariables; ++i) {
      noise = noise + call(Operation::kAbs, derivative(f, i)) *
                          (0x1p-10 + call(Operation::kAbs, graph_.variable(i)));
    }
    return 0x1p-50 * noise;
  }

  void watch_breaks() {
    std::set<Expression> switches;
    std::set<std::pair<Expression, Expression>> guards;
    while (switches != expansion_.switches || guards != expansion_.guards) {
      for (const Expression& f : std::set(expansion_.switches)) {
        if (!switches.insert(f).second) continue;
        // The step ends just beyond, where the next finds the other branch.
        const Expression distance = call(Operation::kAbs, f);
        watch(Watching::kKink, -distance,
              wishes_.is_perturbed ? std::vector{perturbed(distance)} : std::vector<Expression>{},
              -distance - noise_of(f));
      }
      for (const auto& [f, most] : std::set(expansion_.guards)) {
        if (guards.emplace(f, most).second) watch(Watching::kGuard, f, {}, most);
      }
    }
  }

  /// Under a uniform force, polynomials end, and need no more terms than they have.
  void choose_order() {
    const int order = order_for(dynamics_.tolerance);
    const int of_position = equations_.is_force_free() ? 1 : 2;
    const auto degree_of = [&](Expression f) {
      return formula::degree_of(f, of_position).value_or(kTerms);
    };
    int highest = 2;
    for (const Watched& watched : watched_)
      highest = std::max(highest, degree_of(watched.followed));
    dynamics_.is_exact = highest <= kMostOrder && std::ranges::all_of(rates_, [&](Expression rate) {
                           return degree_of(rate) == 0;
                         });
    dynamics_.listing.order = static_cast<u32>(dynamics_.is_exact ? highest : order);
    dynamics_.decay = std::pow(dynamics_.tolerance, 1.0 / (order + 1));
  }

  void place_series() {
    std::vector<Expression> wanted = rates_;
    wanted.push_back(graph_.number(0));
    for (const Expansion::Row& row : expansion_.rows()) {
      for (const auto& [atom, weight] : row.form) wanted.push_back(weight);
    }
    for (const Watched& watched : watched_)
      wanted.insert(wanted.end(), {watched.value, watched.scale});
    std::vector<Expression> audited(equations_.acceleration.begin(), equations_.acceleration.end());
    for (const Equations::Wall& wall : equations_.walls) audited.push_back(wall.level);
    formula::Steps steps(audited, numbers_);
    dynamics_.listing.audited = static_cast<u32>(steps.steps.size());
    steps.extend(wanted, numbers_);

    Listing& listing = dynamics_.listing;
    listing.coordinates = static_cast<u32>(rates_.size());
    for (u32 i = 0; i < rates_.size(); ++i) listing.accelerations[i] = steps.value_of(rates_[i]);
    listing.series = expansion_.series_count();
    listing.reads_time =
        std::ranges::any_of(wanted, [](Expression f) { return depends_on(f, kTime); }) ? 1 : 0;
    listing.steps = model_.place_list(steps.steps);
    place_recurrences(steps);

    std::vector<Watch> watches;
    watches.reserve(watched_.size());
    for (const Watched& watched : watched_) {
      Watch& watch = watches.emplace_back(watched.watch);
      watch.value = steps.value_of(watched.value);
      watch.scale = steps.value_of(watched.scale);
      if (!watched.probed.empty()) watch.probe = routine_for(watched.probed);
    }
    dynamics_.watches = model_.place_list(watches);
  }

  void place_recurrences(const formula::Steps& steps) {
    std::vector<Term> terms;
    for (const auto& [to, form] : expansion_.rows()) {
      for (const auto& [atom, weight] : form) {
        const bool is_tail = atom.kind != Expansion::Atom::kSeries;
        terms.push_back({steps.value_of(weight), is_tail ? 1U : 0U,
                         is_tail ? tail_of(atom) : atom.a * kTerms, kGoesOn});
      }
      // Tails are known first, so a sum that begins with them waits the least.
      std::ranges::stable_partition(std::span(terms).last(form.size()), &Term::is_tail);
      if (form.empty()) terms.push_back({steps.value_of(graph_.number(0)), 0, kX});
      terms.back().to = to;
    }
    dynamics_.listing.convolutions = model_.place_list(tails_);
    dynamics_.listing.terms = model_.place_list(terms);
  }

  u32 tail_of(Expansion::Atom atom) {
    using Atom = Expansion::Atom;
    const u32 weighed = atom.kind == Atom::kChain ? 1 : 0;
    if (atom.kind == Atom::kChain) atom.kind = Atom::kChainSum;
    u32& count = dynamics_.listing.tails;
    const auto [entry, is_new] = tail_places_.try_emplace(atom, count);
    if (is_new) {
      const Convolution plain = atom.a == atom.b ? kSquare : kProduct;
      tails_.push_back(
          {atom.kind == Atom::kChainSum ? kChain : plain, atom.a * kTerms, atom.b * kTerms, count});
      count += atom.kind == Atom::kChainSum ? 2 : 1;
    }
    return entry->second + weighed;
  }

  Routine routine_for(std::span<const Expression> outputs) {
    const formula::Steps steps(outputs, numbers_);
    std::vector<u32> places(outputs.size());
    std::ranges::transform(outputs, places.begin(),
                           [&](Expression f) { return steps.value_of(f); });
    dynamics_.probe_values = std::max(dynamics_.probe_values, static_cast<u32>(steps.steps.size()));
    return {model_.place_list(steps.steps), model_.place_list(places).at};
  }

  Equations& equations_;
  formula::Graph& graph_;
  const Wishes& wishes_;
  Model& model_;
  Dynamics& dynamics_;
  std::vector<Expression> rates_;
  Expansion expansion_{graph_};
  std::vector<Watched> watched_;
  std::vector<Tail> tails_;
  std::map<Expansion::Atom, u32> tail_places_;
  std::vector<double> numbers_;
};

}  // namespace

void place_program(Equations& equations, const Wishes& wishes, Model& model, Dynamics& dynamics) {
  Assembler(equations, wishes, model, dynamics).assemble();
}

}  // namespace carom::flow
