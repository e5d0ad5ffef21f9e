#include "host/report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

/// The value is given to the second digit of its error.
std::string value_of(const Estimate& estimate) {
  const double error = estimate.error.value_or(0);
  if (error == 0) return fmt::format("{:.8g}", estimate.value);
  const double size = std::max(std::abs(estimate.value), error);
  const auto digits =
      static_cast<int>(std::floor(std::log10(size)) - std::floor(std::log10(error))) + 2;
  return fmt::format("{:#.{}g} ± {:.2g}", estimate.value, std::min(digits, 17), error);
}

void add_counts(std::string& text, const MemberCounts& counts) {
  std::string fates = fmt::format("{} lost", counts.lost);
  for (const auto& [name, count] : {std::pair{"frozen", counts.frozen},
                                    {"escaped", counts.escaped},
                                    {"capped", counts.capped},
                                    {"pinned", counts.pinned}}) {
    if (count != 0) fates += fmt::format(", {} {}", count, name);
  }
  line(text, "{:<12}{} ({})", "members", counts.members, fates);
  line(text, "{:<12}{} ({} in corners)", "collisions", counts.collisions, counts.corners);
}

void add_sheet(std::string& text, const Sheet& sheet, std::size_t most_rows) {
  const auto width = [&](std::size_t column) {
    return std::max<std::size_t>(sheet.columns[column].size(), 11) + 2;
  };
  text += '\n';
  for (std::size_t i = 0; i < sheet.columns.size(); ++i)
    text += fmt::format("{:>{}}", sheet.columns[i], width(i));
  for (std::size_t row = 0; row < std::min(sheet.rows.size(), most_rows); ++row) {
    text += '\n';
    for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
      const double value = sheet.rows[row][i];
      text += fmt::format("{:>{}.{}g}", value, width(i), value == std::round(value) ? 11 : 6);
    }
  }
  text += '\n';
  if (sheet.rows.size() > most_rows)
    line(text, "  ... all {} rows are in {}.csv", sheet.rows.size(), sheet.name);
}

}  // namespace

std::string as_text(const Result& result, std::size_t most_rows) {
  const Provenance& from = result.provenance;
  std::string text;
  std::string parameters;
  for (const auto& [name, value] : from.parameters)
    parameters += fmt::format(" {}={:g}", name, value);
  line(text, "{:<12}{} {}", "scene", from.scene, parameters);
  line(text, "{:<12}{}", "starts", starts_with_measure(from.starts));
  add_counts(text, result.counts);

  if (!result.estimates.empty()) text += '\n';
  for (const Estimate& estimate : result.estimates) {
    line(text, "{:<28}{:<24}{}", estimate.name, value_of(estimate), estimate.note);
  }
  for (const Sheet& sheet : result.sheets) add_sheet(text, sheet, most_rows);
  if (!result.checks.empty()) text += '\n';
  for (const Check& check : result.checks) {
    line(text, "{}  {}: {}", check.passed ? "pass" : "FAIL", check.name, check.detail);
  }

  text += '\n';
  line(text, "{:<12}{}", "digest", result.digest);
  line(text, "{:<12}{}, {}, seed {}", "device", from.device, from.precision, from.seed);
  line(text, "{:<12}{:.3g} s, {:.3g} collisions a second", "time", result.seconds,
       static_cast<double>(result.counts.collisions) / result.seconds);
  return text;
}

}  // namespace carom::report
