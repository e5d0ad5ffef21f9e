#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace carom::io {

struct Line {
  std::string_view text;
  std::uint32_t number = 0;

  /// The text after the '#', if this line is a comment.
  std::optional<std::string_view> comment() const;
};

/// Steps through the lines of a text that hold more than blanks and separators. A copy resumes
/// from where it was made.
class Lines {
 public:
  explicit Lines(std::string_view text, std::uint32_t before = 0) : rest_(text), number_(before) {}

  std::optional<Line> next();
  std::string_view rest() const { return rest_; }
  std::uint32_t passed() const { return number_; }

 private:
  std::string_view rest_;
  std::uint32_t number_;
};

using Cells = std::vector<std::string_view>;

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// At least one cell, each without its quotes and padding.
Cells cells_of(std::string_view line, char separator);

/// The number of cells up to the last that is not empty.
std::size_t filled_width(const Cells& cells);

/// The finite number in a cell. A comma is a decimal mark only between semicolons: elsewhere
/// 1,234 could as well be a thousand and more.
std::optional<double> parse_cell(std::string_view cell, char separator);

}  // namespace carom::io
