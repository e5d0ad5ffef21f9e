#include "host/report/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iomanip>
#include <span>
#include <sstream>

namespace carom::report {
namespace {

void append(fmt::memory_buffer& row, std::span<const double> numbers) {
  for (const double number : numbers) {
    std::array<char, 32> digits{};
    char* end =
        std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 17).ptr;
    row.append(digits.data(), end);
    row.push_back(',');
  }
}

/// `row` has the cells before the numbers.
void write_row(std::ostream& out, std::span<const double> numbers,
               fmt::memory_buffer row = fmt::memory_buffer()) {
  append(row, numbers);
  row[row.size() - 1] = '\n';
  out.write(row.data(), static_cast<std::streamsize>(row.size()));
}

/// The name of a door may hold commas and quotes.
std::string as_cell(const std::string& text) {
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}

}  // namespace

void write_csv(std::ostream& out, const Sheet& sheet) {
  std::vector<std::string> header(sheet.columns.size());
  std::ranges::transform(sheet.columns, header.begin(), as_cell);
  out << fmt::format("{}\n", fmt::join(header, ","));
  for (const std::vector<double>& row : sheet.rows) write_row(out, row);
}

std::vector<std::string> trace_columns(const Provenance& run) {
  if (run.is_tree) return {"t", "body", "x", "y", "vx", "vy"};
  if (run.balls == 0) return {"t", "x", "y", "vx", "vy", "obstacle", "arc_length", "sin_phi"};
  if (run.dimensions == 2)
    return {"t", "body", "x", "y", "vx", "vy", "colour", "radius", "mass", "door"};
  return {"t", "body", "x", "y", "z", "vx", "vy", "vz", "colour", "radius", "mass", "door"};
}

void append_cells(std::vector<double>& cells, const Provenance& run, const TraceRow& row) {
  const auto add = [&cells](auto... numbers) {
    cells.insert(cells.end(), {static_cast<double>(numbers)...});
  };
  if (run.is_tree) {
    add(row.t, row.body, row.x, row.y, row.vx, row.vy);
  } else if (run.balls == 0) {
    add(row.t, row.x, row.y, row.vx, row.vy, row.obstacle, row.arc_length, row.sin_phi);
  } else if (run.dimensions == 2) {
    add(row.t, row.body, row.x, row.y, row.vx, row.vy, row.colour, row.radius, row.mass, row.door);
  } else {
    add(row.t, row.body, row.x, row.y, row.z, row.vx, row.vy, row.vz, row.colour, row.radius,
        row.mass, row.door);
  }
}

void write_trace_header(std::ostream& out, const Provenance& run) {
  write_csv(out, {.columns = trace_columns(run)});
}

void write_trace_row(std::ostream& out, const Provenance& run, const TraceRow& row) {
  std::vector<double> cells;
  append_cells(cells, run, row);
  fmt::memory_buffer first;
  if (run.is_tree) {
    append(first, std::array{row.t});
    fmt::format_to(std::back_inserter(first), "{},", row.node);
  }
  write_row(out, std::span(cells).subspan(run.is_tree ? 2 : 0), std::move(first));
}

}  // namespace carom::report
