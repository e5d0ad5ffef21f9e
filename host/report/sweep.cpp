#include "host/report/sweep.hpp"

#include <algorithm>
#include <cmath>

namespace carom::report {
namespace {

std::vector<double> swept_values(const Result& sweep, const Result& point) {
  std::vector<double> values;
  values.reserve(sweep.provenance.swept.size());
  for (const std::string& name : sweep.provenance.swept)
    values.push_back(point.provenance.parameters.at(name));
  return values;
}

Sheet summary_of(const Result& sweep) {
  const std::vector<std::string> names = estimate_names(sweep);
  Sheet sheet{"sweep", sweep.provenance.swept};
  for (const std::string& name : names)
    sheet.columns.insert(sheet.columns.end(), {name, name + "_error"});
  sheet.columns.insert(sheet.columns.end(), {"members", "collisions", "escaped", "capped", "pinned",
                                             "lost", "frozen", "settled", "singular"});
  for (const Result& point : sweep.sweep) {
    std::vector<double>& row = sheet.rows.emplace_back(swept_values(sweep, point));
    for (const std::string& name : names) {
      const Estimate* estimate = find_estimate(point, name);
      row.push_back(estimate != nullptr ? estimate->value : NAN);
      row.push_back(estimate != nullptr ? estimate->error.value_or(NAN) : NAN);
    }
    const MemberCounts& n = point.counts;
    for (const std::uint64_t count : {n.members, n.collisions, n.escaped, n.capped, n.pinned,
                                      n.lost, n.frozen, n.settled, n.singular})
      row.push_back(static_cast<double>(count));
  }
  return sheet;
}

}  // namespace

std::vector<std::string> estimate_names(const Result& sweep) {
  std::vector<std::string> names;
  for (const Result& point : sweep.sweep) {
    for (const Estimate& estimate : point.estimates) {
      if (!std::ranges::contains(names, estimate.name)) names.push_back(estimate.name);
    }
  }
  return names;
}

const Estimate* find_estimate(const Result& point, const std::string& name) {
  const auto found = std::ranges::find(point.estimates, name, &Estimate::name);
  return found == point.estimates.end() ? nullptr : &*found;
}

std::vector<Sheet> sheets_of_sweep(const Result& sweep) {
  std::vector<Sheet> sheets{summary_of(sweep)};
  for (const Result& point : sweep.sweep) {
    const std::vector<double> values = swept_values(sweep, point);
    for (const Sheet& own : point.sheets) {
      auto all = std::ranges::find(sheets, own.name, &Sheet::name);
      if (all == sheets.end()) {
        all = sheets.insert(all, {own.name, sweep.provenance.swept});
        all->columns.append_range(own.columns);
      }
      for (const std::vector<double>& row : own.rows) {
        std::vector<double>& longer = all->rows.emplace_back(values);
        longer.append_range(row);
      }
    }
  }
  return sheets;
}

}  // namespace carom::report
