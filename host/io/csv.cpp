#include "host/io/csv.hpp"

#include <algorithm>
#include <optional>

#include "host/io/cells.hpp"
#include "host/io/csv_layout.hpp"
#include "host/io/text.hpp"

namespace carom::io {
namespace {

std::string wrong_width(const Cells& cells, const CsvLayout& layout) {
  return "expected " + std::to_string(layout.width) + " cells in this row, but found " +
         std::to_string(filled_width(cells));
}

std::string not_a_number(const std::string& name, std::string_view cell) {
  if (cell.empty()) return name + " is empty";
  const std::string cause = name + " is '" + excerpt(cell) + "', not a finite number";
  const bool has_decimal_comma = parse_cell(cell, ';').has_value();
  return cause + (has_decimal_comma ? "; decimal commas need semicolons between the cells" : "");
}

/// Beside decimal commas a point may group thousands, so a file must keep to one mark.
class DecimalMark {
 public:
  bool admits(std::string_view number) {
    point_ = point_ || number.find('.') != std::string_view::npos;
    comma_ = comma_ || number.find(',') != std::string_view::npos;
    return !point_ || !comma_;
  }

 private:
  bool point_ = false, comma_ = false;
};

}  // namespace

Rows parse_csv(std::string_view text, const std::string& source,
               const std::vector<std::string>& wanted, const std::vector<std::string>& optional) {
  Lines lines(text);
  const CsvLayout layout = read_layout(lines, source, wanted, optional);
  std::vector<std::string> names = wanted;
  names.insert(names.end(), layout.extras.begin(), layout.extras.end());

  Rows rows{.width = names.size(), .source = source, .extras = layout.extras};
  const std::size_t line_count = std::ranges::count(text, '\n') + 1;
  rows.values.reserve(line_count * rows.width);
  rows.lines.reserve(line_count);

  DecimalMark mark;
  while (const std::optional<Line> line = lines.next()) {
    if (line->comment()) continue;
    const auto error = [&](const std::string& cause) {
      return InputError({source, line->number}, cause);
    };
    const Cells cells = cells_of(line->text, layout.separator);
    if (cells.size() < layout.width || filled_width(cells) > layout.width)
      throw error(wrong_width(cells, layout));

    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string_view cell = cells[layout.columns[i]];
      const std::optional<double> value = parse_cell(cell, layout.separator);
      if (!value) throw error(not_a_number(names[i], cell));
      if (!mark.admits(cell)) throw error("decimal points and decimal commas are mixed");
      rows.values.push_back(*value);
    }
    rows.lines.push_back(line->number);
  }
  return rows;
}

}  // namespace carom::io
