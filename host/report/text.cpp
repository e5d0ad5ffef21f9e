#include "host/report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "host/io/label.hpp"
#include "host/io/text.hpp"
#include "host/report/sweep.hpp"

namespace carom::report {
namespace {

template <class... Arguments>
void line(std::string& text, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  text += fmt::format(format, std::forward<Arguments>(arguments)...);
  text.erase(text.find_last_not_of(' ') + 1);
  text += '\n';
}

std::string starts_with_measure(const std::string& starts) {
  if (starts == "uniform") return "uniform in position and direction";
  if (starts == "boundary") return "on the boundary, uniform in arc length and sin φ";
  return starts;
}

void add_counts(std::string& text, const MemberCounts& counts) {
  std::string fates = fmt::format("{} lost", counts.lost);
  for (const auto& [name, count] : {std::pair{"frozen", counts.frozen},
                                    {"escaped", counts.escaped},
                                    {"capped", counts.capped},
                                    {"pinned", counts.pinned},
                                    {"settled", counts.settled},
                                    {"singular", counts.singular}}) {
    if (count != 0) fates += fmt::format(", {} {}", count, name);
  }
  line(text, "{:<12}{} ({})", "members", counts.members, fates);
  if (counts.steps != 0) {
    line(text, "{:<12}{}", "steps", counts.steps);
  } else {
    line(text, "{:<12}{} ({} in corners)", "collisions", counts.collisions, counts.corners);
  }
}

/// Of a curve, about so many rows are shown.
constexpr std::size_t kRowsOfACurve = 12;

using Cells = std::vector<std::vector<std::string>>;

void add_table(std::string& text, const Cells& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], io::characters_in(row[i]));
  }
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
}

void add_sheet(std::string& text, const Sheet& sheet, std::size_t most_rows) {
  const std::size_t size = sheet.rows.size();
  const std::size_t step = sheet.is_curve ? size / kRowsOfACurve + 1 : 1;
  Cells rows{sheet.columns};
  for (std::size_t i = (size - 1) % step; i < size && rows.size() <= most_rows; i += step) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const double value : sheet.rows[i])
      row.push_back(fmt::format("{:.{}g}", value, value == std::round(value) ? 15 : 6));
  }
  if (rows.size() <= size) {
    line(text, "\n{0}: {1} of {2} rows; --out writes all to {0}.csv", sheet.name, rows.size() - 1,
         size);
  } else {
    line(text, "\n{}", sheet.name);
  }
  add_table(text, rows);
}

/// The table of points, and then the unit of each estimate, with its first note.
void add_sweep(std::string& text, const Result& sweep, std::size_t most_rows) {
  const std::vector<std::string> names = estimate_names(sweep);
  Cells rows{sweep.provenance.swept};
  rows.front().append_range(names);
  for (const Result& point :
       std::span(sweep.sweep).first(std::min(sweep.sweep.size(), most_rows))) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const std::string& name : sweep.provenance.swept)
      row.push_back(fmt::format("{:.12g}", point.provenance.parameters.at(name)));
    for (const std::string& name : names) {
      const Estimate* estimate = find_estimate(point, name);
      row.push_back(estimate != nullptr ? as_text(*estimate) : "-");
    }
  }
  text += '\n';
  add_table(text, rows);
  if (sweep.sweep.size() > most_rows)
    line(text, "  ... all {} points are in sweep.csv", sweep.sweep.size());

  text += '\n';
  for (const std::string& name : names) {
    const Estimate* shown = nullptr;
    const Result* source = nullptr;
    bool is_common = true;
    for (const Result& point : sweep.sweep) {
      const Estimate* own = find_estimate(point, name);
      if (own == nullptr) continue;
      is_common = is_common && (shown == nullptr || own->note == shown->note);
      if (shown == nullptr || shown->note.empty()) std::tie(shown, source) = std::pair(own, &point);
    }
    const std::string label =
        io::point_label(sweep.provenance.swept, source->provenance.parameters);
    line(text, "{:<27} {:<13} {}", name, shown->unit,
         is_common ? shown->note
                   : fmt::format("notes differ (see --json); {}: {}", label, shown->note));
  }
}

}  // namespace

std::string as_text(const Estimate& estimate) {
  const double error = estimate.error.value_or(0);
  if (error == 0) return fmt::format("{:.8g}", estimate.value);
  const double size = std::max(std::abs(estimate.value), error);
  const auto digits =
      static_cast<int>(std::floor(std::log10(size)) - std::floor(std::log10(error))) + 2;
  return fmt::format("{:#.{}g} ± {:.2g}", estimate.value, std::min(digits, 17), error);
}

std::string as_text(const Result& result, std::size_t most_rows) {
  const Provenance& from = result.provenance;
  std::string text;
  std::string parameters;
  for (const auto& [name, value] : from.parameters)
    parameters += fmt::format(" {}={:g}", name, value);
  const bool is_a_point = from.command.empty();
  if (result.is_partial) line(text, "{:<12}{}", "PARTIAL", "the run was stopped before its end");
  line(text, "{:<12}{} {}", is_a_point ? "point" : "scene", from.scene, parameters);
  if (!is_a_point) line(text, "{:<12}{}", "starts", starts_with_measure(from.starts));
  if (from.doors.size() > 1)
    line(text, "{:<12}{} (numbered from 1)", "doors", fmt::join(from.doors, ", "));
  if (from.balls != 0)
    line(text, "{:<12}{} in each world, in {} dimensions", "balls", from.balls, from.dimensions);
  add_counts(text, result.counts);
  for (const std::string& name : from.varied)
    line(text, "{:<12}{}={}", name == from.varied.front() ? "found" : "", name,
         from.parameters.at(name));
  if (!result.sweep.empty()) add_sweep(text, result, most_rows);

  if (!result.estimates.empty()) text += '\n';
  for (const Estimate& estimate : result.estimates) {
    line(text, "{:<27} {:<23} {:<13} {}", estimate.name, as_text(estimate), estimate.unit,
         estimate.note);
  }
  for (const Sheet& sheet : result.sheets) add_sheet(text, sheet, most_rows);
  if (!result.checks.empty()) text += '\n';
  for (const Check& check : result.checks) {
    line(text, "{}  {}: {}", check.passed ? "pass" : "FAIL", check.name, check.detail);
  }

  text += '\n';
  line(text, "{:<12}{}", "digest", result.digest);
  if (is_a_point) return text;
  line(text, "{:<12}{}, {}, seed {}", "device", from.device, from.precision, from.seed);
  line(text, "{:<12}{:.3g} s, {:.3g} {} a second", "time", result.seconds,
       static_cast<double>(result.counts.collisions + result.counts.steps) / result.seconds,
       from.is_tree ? "steps" : "collisions");
  return text;
}

}  // namespace carom::report
