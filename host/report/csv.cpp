#include "host/report/csv.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <span>

namespace carom::report {
namespace {

void write_row(std::ostream& out, std::span<const double> numbers) {
  fmt::memory_buffer row;
  for (const double number : numbers) {
    std::array<char, 32> digits{};
    char* end =
        std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 17).ptr;
    row.append(digits.data(), end);
    row.push_back(',');
  }
  row[row.size() - 1] = '\n';
  out.write(row.data(), static_cast<std::streamsize>(row.size()));
}

}  // namespace

void write_csv(std::ostream& out, const Sheet& sheet) {
  out << fmt::format("{}\n", fmt::join(sheet.columns, ","));
  for (const std::vector<double>& row : sheet.rows) write_row(out, row);
}

void write_trace_header(std::ostream& out) { out << "t,x,y,vx,vy,obstacle,arc_length,sin_phi\n"; }

void write_trace_row(std::ostream& out, const TraceRow& row) {
  write_row(out, std::array{row.t, row.x, row.y, row.vx, row.vy, static_cast<double>(row.obstacle),
                            row.arc_length, row.sin_phi});
}

}  // namespace carom::report
