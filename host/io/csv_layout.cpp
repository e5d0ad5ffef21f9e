#include "host/io/csv_layout.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "carom/error.hpp"
#include "host/io/text.hpp"

namespace carom::io {
namespace {

using Names = std::vector<std::string>;

constexpr std::array kSeparators{';', '\t', ',', kBlanks};
constexpr std::size_t kMaxLineBytes = 1 << 20;
/// Titles, comments and headers above the first row.
constexpr std::size_t kMaxTopLines = 10'000;

Cells filled_cells(std::string_view line, char separator) {
  Cells cells = cells_of(line, separator);
  cells.resize(filled_width(cells));
  return cells;
}

/// The cells of a line as column names: "X (mm)" names x, and "r" the radius.
Names labels_of(std::string_view line, char separator) {
  Names labels;
  for (const std::string_view cell : filled_cells(line, separator))
    labels.push_back(lower_case(trim(cell.substr(0, cell.find_first_of("([")))));
  std::ranges::replace(labels, std::string("r"), std::string("radius"));
  std::ranges::replace(labels, std::string("m"), std::string("mass"));
  std::ranges::replace(labels, std::string("color"), std::string("colour"));
  return labels;
}

/// The layout that a line announces, if it has every wanted name.
std::optional<CsvLayout> as_header(std::string_view line, Names names, const Names& optional,
                                   const Location& where) {
  for (const char separator : kSeparators) {
    const Names labels = labels_of(line, separator);
    const auto count = [&](const std::string& name) { return std::ranges::count(labels, name); };
    if (!std::ranges::all_of(names, count)) continue;

    CsvLayout layout{separator, labels.size()};
    std::ranges::copy_if(optional, std::back_inserter(layout.extras), count);
    names.append_range(layout.extras);
    for (const std::string& name : names) {
      if (count(name) > 1) throw InputError(where, "two columns are named " + name);
      layout.columns.push_back(std::ranges::find(labels, name) - labels.begin());
    }
    return layout;
  }
  return std::nullopt;
}

/// The layout that a line shows, if it holds nothing but numbers.
std::optional<CsvLayout> as_numbers(std::string_view line) {
  for (const char separator : kSeparators) {
    const Cells cells = filled_cells(line, separator);
    const auto is_text = [&](std::string_view cell) {
      return !cell.empty() && !parse_cell(cell, separator);
    };
    if (cells.size() < 2 || std::ranges::any_of(cells, is_text)) continue;

    CsvLayout layout{separator, cells.size()};
    for (std::size_t i = 0; i < cells.size(); ++i)
      if (!cells[i].empty()) layout.columns.push_back(i);
    return layout;
  }
  return std::nullopt;
}

/// Whether a line above a table without a header can be neither a damaged row nor a header with
/// other names, and so may be skipped.
bool is_title(std::string_view line, const CsvLayout& table) {
  const Cells cells = filled_cells(line, table.separator);
  const auto starts_like_number = [](std::string_view cell) {
    return cell.find_first_of("0123456789+-.") == 0;
  };
  const bool is_prose = cells.size() == 1 || table.separator == kBlanks;
  return is_prose && cells.size() != table.width && std::ranges::none_of(cells, starts_like_number);
}

InputError neither_header_nor_row(const Line& line, const std::string& source, const Names& names) {
  return {{source, line.number},
          "expected a header that names the columns " + comma_list(names) + ", or " +
              std::to_string(names.size()) + " finite numbers in that order, but found '" +
              excerpt(line.text) + "'"};
}

/// The top of a file, down to its first row.
struct Top {
  std::optional<CsvLayout> header;
  std::optional<CsvLayout> first_row;  ///< Looked for only when there is no header.
  Line first_row_line;
  std::vector<Line> comments, other_text;
};

Top read_top(Lines& lines, const std::string& source, const Names& names, const Names& optional) {
  Top top;
  std::size_t passed = 0;
  for (Lines ahead = lines; const std::optional<Line> line = ahead.next(); lines = ahead) {
    check_length(*line, source);
    if (passed++ > kMaxTopLines) {
      if (!top.header && !top.other_text.empty()) break;  // More likely, rows under a wrong header.
      throw InputError({source, line->number}, "more lines above the first row than the limit of " +
                                                   std::to_string(kMaxTopLines));
    }
    if (const auto comment = line->comment()) {
      top.comments.push_back({*comment, line->number});
    } else if (auto header = as_header(line->text, names, optional, {source, line->number})) {
      // The last one counts: a title such as "x and y of a star" also has every name.
      top.header = std::move(header);
    } else if (top.header) {
      break;
    } else if (auto row = as_numbers(line->text)) {
      top.first_row = std::move(row);
      top.first_row_line = *line;
      break;
    } else {
      top.other_text.push_back(*line);
    }
  }
  return top;
}

}  // namespace

void check_length(const Line& line, const std::string& source) {
  if (line.text.size() <= kMaxLineBytes) return;
  throw InputError({source, line.number}, "this line is longer than the limit of " +
                                              std::to_string(kMaxLineBytes) + " bytes");
}

CsvLayout read_layout(Lines& lines, const std::string& source, const Names& names,
                      const Names& optional) {
  const Top top = read_top(lines, source, names, optional);
  if (top.header) return *top.header;

  for (const Line& line : top.other_text) {
    if (!top.first_row || !is_title(line.text, *top.first_row))
      throw neither_header_nor_row(line, source, names);
  }
  if (!top.first_row) return {};
  const CsvLayout& row = *top.first_row;

  // numpy.savetxt writes its header as a comment.
  for (const Line& comment : top.comments) {
    const auto header = as_header(comment.text, names, optional, {source, comment.number});
    if (header && header->width == row.width)
      return {row.separator, row.width, header->columns, header->extras};
  }
  if (row.columns.size() != names.size())
    throw neither_header_nor_row(top.first_row_line, source, names);
  return row;
}

}  // namespace carom::io
