#include "host/io/cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "host/io/text.hpp"

namespace carom::io {
namespace {

/// What a spreadsheet saves for a failed formula. A row that begins so is bad data, not a comment.
constexpr std::array<std::string_view, 7> kSpreadsheetErrors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                                             "#NUM!", "#NAME?",  "#NULL!"};

/// The length of the quoted text that begins a cell, so that separators within it are passed over.
std::size_t quoted_length(std::string_view rest) {
  std::size_t end = 0;
  while (end < rest.size() && rest[end] == ' ') ++end;
  // A doubled quote reads as one quoted part that ends and another that begins.
  while (end < rest.size() && rest[end] == '"') {
    const std::size_t closing = rest.find('"', end + 1);
    if (closing == std::string_view::npos) return rest.size();
    end = closing + 1;
  }
  return end;
}

std::size_t cell_length(std::string_view rest, char separator) {
  const std::size_t quoted = quoted_length(rest);
  if (separator != kBlanks) return std::min(rest.find(separator, quoted), rest.size());
  return std::find_if(rest.begin() + quoted, rest.end(), is_blank) - rest.begin();
}

std::string_view unquote(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

}  // namespace

std::optional<std::string_view> Line::comment() const {
  const std::string_view start = trim(text);
  const auto begins_line = [&](std::string_view error) { return start.starts_with(error); };
  if (!start.starts_with('#') || std::ranges::any_of(kSpreadsheetErrors, begins_line))
    return std::nullopt;
  return start.substr(1);
}

std::optional<Line> Lines::next() {
  while (!rest_.empty()) {
    // Within a window, so that a file without one kind of line end is not searched to its end.
    std::size_t length = 0;
    for (bool goes_on = true; goes_on;) {
      constexpr std::size_t kWindow = 256;
      std::string_view part = rest_.substr(length, kWindow);
      part = part.substr(0, part.find('\n'));
      part = part.substr(0, part.find('\r'));
      length += part.size();
      goes_on = part.size() == kWindow;
    }
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(text.size());
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
    ++number_;
    if (text.find_first_not_of(" \t,;\"") != std::string_view::npos) return Line{text, number_};
  }
  return std::nullopt;
}

Cells cells_of(std::string_view line, char separator) {
  constexpr std::size_t kUsualWidth = 8;
  Cells cells;
  cells.reserve(kUsualWidth);
  while (true) {
    if (separator == kBlanks) line = trim(line);
    const std::size_t length = cell_length(line, separator);
    cells.push_back(unquote(trim(line.substr(0, length))));
    if (length == line.size()) return cells;
    line.remove_prefix(length + 1);
  }
}

std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::optional<double> parse_cell(std::string_view cell, char separator) {
  if (separator != ';') return parse_finite(cell);
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return parse_finite(with_point);
}

}  // namespace carom::io
