#include "host/formula/expansion.hpp"

#include <algorithm>
#include <cmath>

namespace carom::formula {
namespace {

using enum Operation;
using Atom = Expansion::Atom;
using Form = Expansion::Form;

void add(Form& form, const Atom& atom, Expression weight) {
  const auto [entry, is_new] = form.try_emplace(atom, weight);
  if (!is_new) entry->second = entry->second + weight;
  if (entry->second.is(0)) form.erase(entry);
}

void add(Form& form, const Form& more, Expression weight) {
  for (const auto& [atom, own] : more) add(form, atom, weight * own);
}

Atom product_of(u32 a, u32 b) { return {Atom::kProduct, std::min(a, b), std::max(a, b)}; }

bool is_linear_in_pieces(Operation operation) {
  return operation == kAdd || operation == kAbs || operation == kMin || operation == kMax ||
         operation == kFloor || operation == kSign;
}

}  // namespace

void Expansion::accelerate(u32 velocity, Expression rate) {
  Form form = merged(form_of(rate));
  rows_.push_back({velocity * series::kTerms + 1, std::move(form)});
}

Expansion::Scaled Expansion::series_of(Expression f) {
  if (form_of(f).empty()) return {series::kX, graph_.number(0)};
  const Scaled scaled = series_for(form_of(f));
  forms_[f] = {{{Atom::kSeries, scaled.series}, scaled.scale}};
  return scaled;
}

/// Forms that differ by a constant factor share their series.
Expansion::Scaled Expansion::series_for(Form form) {
  form = merged(std::move(form));
  const auto [first, weight] = *form.begin();
  if (form.size() == 1 && first.kind == Atom::kSeries) return {first.a, weight};
  // Its power of two, as another divisor would round the weights.
  const double factor = weight.factored().first;
  const double scale = std::copysign(std::ldexp(1.0, std::ilogb(factor)), factor);
  for (auto& [atom, own] : form) own = (1 / scale) * own;
  const auto [entry, is_new] = series_.try_emplace(form, series_count_);
  if (is_new) rows_.push_back({series_count_++ * series::kTerms, form});
  return {entry->second, graph_.number(scale)};
}

/// T(a, b) + c·T(a, d) is T(a, b + c·d), for a constant c.
Form Expansion::merged(Form form) {
  std::map<std::pair<u32, Expression>, Form> partners;
  for (const auto& [atom, weight] : form) {
    if (atom.kind != Atom::kProduct || atom.a == atom.b) continue;
    const auto [factor, core] = weight.factored();
    partners[{atom.a, core}][{Atom::kSeries, atom.b}] = graph_.number(factor);
    partners[{atom.b, core}][{Atom::kSeries, atom.a}] = graph_.number(factor);
  }
  const auto most =
      std::ranges::max_element(partners, {}, [](const auto& p) { return p.second.size(); });
  if (most == partners.end() || most->second.size() < 2) return form;
  const auto [shared, core] = most->first;
  for (const auto& [partner, factor] : most->second) form.erase(product_of(shared, partner.a));
  const Scaled sum = series_for(most->second);
  add(form, product_of(shared, sum.series), core * sum.scale);
  return merged(std::move(form));
}

const Form& Expansion::form_of(Expression f) {
  if (const auto known = forms_.find(f); known != forms_.end()) return known->second;
  const Node node = f.node();
  bool varies = false;
  for (int k = 0; k < operand_count(node.operation); ++k) varies |= !form_of(f.operand(k)).empty();
  // The derivative of an operand may have led back here.
  if (const auto known = forms_.find(f); known != forms_.end()) return known->second;

  Form form;
  if (varies) note_breaks(f);
  if (node.operation == kVariable && node.variable <= series::kTime) {
    form[{Atom::kSeries, static_cast<u32>(node.variable)}] = graph_.number(1);
  } else if (varies && node.operation == kMultiply) {
    form = product_form(f);
  } else if (varies && is_linear_in_pieces(node.operation)) {
    for (int k = 0; k < operand_count(node.operation); ++k)
      add(form, form_of(f.operand(k)), partial(f, k));
  } else if (varies) {
    expand_function(f);
    return forms_.at(f);
  }
  return forms_[f] = std::move(form);
}

Form Expansion::product_form(Expression f) {
  const Expression a = f.operand(0);
  const Expression b = f.operand(1);
  Form form;
  if (!form_of(a).empty() && !form_of(b).empty()) {
    const Scaled first = series_of(a);
    const Scaled second = series_of(b);
    add(form, product_of(first.series, second.series), first.scale * second.scale);
  }
  add(form, form_of(a), b);
  add(form, form_of(b), a);
  return form;
}

/// A derivative may refer to its function, so the row takes its place before it is known.
void Expansion::expand_function(Expression f) {
  for (int k = 0; k < operand_count(f.node().operation); ++k) series_of(f.operand(k));
  const u32 own = series_count_++;
  const std::size_t row = rows_.size();
  rows_.push_back({own * series::kTerms});
  forms_[f] = {{{Atom::kSeries, own}, graph_.number(1)}};
  Form form = function_form(f, own);
  rows_[row].form = std::move(form);
}

Form Expansion::function_form(Expression f, u32 own) {
  Form form;
  if (f.node().operation == kPower) {
    // From u·f′ = α·f·u′, which needs no series but those of u and f.
    const double exponent = f.operand(1).node().number;
    const Scaled base = series_of(f.operand(0));
    // A root of what stays zero has no terms.
    const Expression divisor =
        exponent < 0 ? f.operand(0) : graph_.apply(kMax, f.operand(0), graph_.number(1e-150));
    const Expression weight = base.scale * pow(divisor, -1);
    add(form, {Atom::kSeries, base.series}, exponent * f * weight);
    add(form, {Atom::kChain, base.series, own}, (exponent + 1) * weight);
    add(form,
        exponent == -1 ? product_of(base.series, own) : Atom{Atom::kChainSum, base.series, own},
        -weight);
    return form;
  }
  // From f′ = g·u′.
  for (int k = 0; k < operand_count(f.node().operation); ++k) {
    const Scaled inner = series_of(f.operand(k));
    const Scaled slope = series_of(partial(f, k));
    // 1 − tanh² cancels to nothing where the function still has terms that count.
    const Expression weight =
        f.node().operation == kTanh ? pow(call(kCosh, f.operand(0)), -2) : partial(f, k);
    add(form, {Atom::kSeries, inner.series}, weight * inner.scale);
    add(form, {Atom::kChain, inner.series, slope.series}, inner.scale * slope.scale);
  }
  return form;
}

void Expansion::note_breaks(Expression f) {
  const Expression a = f.operand(0);
  const Operation operation = f.node().operation;
  if (operation == kAbs || operation == kSign || operation == kAtan2) switches.insert(a);
  if (operation == kMin || operation == kMax) switches.insert(a - f.operand(1));
  if (operation == kFloor) switches.insert({a - f, -1 + (a - f)});
  const Expression size = call(kAbs, a);
  // From far out, a step may come only part of the way to where the function wakes.
  if (operation == kExp || operation == kTanh) guards.insert({a, 4 + 0.25 * size});
  // No step may reach a pole.
  if (operation == kPower && f.operand(1).node().number < 0) guards.insert({a, 0.75 * size});
  if (operation == kMultiply) note_power(f);
}

void Expansion::note_power(Expression f) {
  const auto power_of = [this](Expression factor) {
    return powers_.contains(factor) ? powers_.at(factor) : std::pair{factor, 1};
  };
  const auto [base, first] = power_of(f.operand(0));
  const auto [other, second] = power_of(f.operand(1));
  if (base != other) return;
  powers_[f] = {base, std::min(first + second, series::kTerms)};
  if (first + second > series::kMostOrder) guards.insert({base, 0.0625 + 0.5 * call(kAbs, base)});
}

std::optional<int> degree_of(Expression f, int degree_of_position) {
  constexpr int kEndless = 1 << 20;
  std::vector<int> degrees(f.index + 1);
  for (const std::size_t i : parts_of({&f, 1})) {
    const Node& node = f.graph->nodes()[i];
    if (node.operation == kVariable && node.variable <= series::kTime)
      degrees[i] = node.variable < series::kVx ? degree_of_position : 1;
    if (operand_count(node.operation) == 0) continue;
    const int a = degrees[node.operands[0]];
    const int b = degrees[node.operands[1]];
    if (node.operation == kMultiply) {
      degrees[i] = std::min(a + b, kEndless);
    } else if (node.operation != kFloor && node.operation != kSign) {
      degrees[i] = is_linear_in_pieces(node.operation) || a + b == 0 ? std::max(a, b) : kEndless;
    }
  }
  return degrees.back() < kEndless ? std::optional(degrees.back()) : std::nullopt;
}

}  // namespace carom::formula
