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

void write_trace_header(std::ostream& out, const Provenance& run) {
  if (run.is_tree) {
    out << "t,body,x,y,vx,vy\n";
  } else if (run.balls == 0) {
    out << "t,x,y,vx,vy,obstacle,arc_length,sin_phi\n";
  } else {
    out << (run.dimensions == 2 ? "t,body,x,y,vx,vy" : "t,body,x,y,z,vx,vy,vz")
        << ",colour,radius,mass,door\n";
  }
}

void write_trace_row(std::ostream& out, const Provenance& run, const TraceRow& row) {
  const auto [obstacle, body, colour, door] =
      std::array{static_cast<double>(row.obstacle), static_cast<double>(row.body),
                 static_cast<double>(row.colour), static_cast<double>(row.door)};
  if (run.is_tree) {
    fmt::memory_buffer first;
    append(first, std::array{row.t});
    fmt::format_to(std::back_inserter(first), "{},", row.node);
    write_row(out, std::array{row.x, row.y, row.vx, row.vy}, std::move(first));
  } else if (run.balls == 0) {
    write_row(out, std::array{row.t, row.x, row.y, row.vx, row.vy, obstacle, row.arc_length,
                              row.sin_phi});
  } else if (run.dimensions == 2) {
    write_row(out, std::array{row.t, body, row.x, row.y, row.vx, row.vy, colour, row.radius,
                              row.mass, door});
  } else {
    write_row(out, std::array{row.t, body, row.x, row.y, row.z, row.vx, row.vy, row.vz, colour,
                              row.radius, row.mass, door});
  }
}

}  // namespace carom::report
