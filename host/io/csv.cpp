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
struct DecimalMark {
  bool admits(std::string_view number) {
    return admits(DecimalMark{number.contains('.'), number.contains(',')});
  }
  bool admits(const DecimalMark& other) {
    point = point || other.point;
    comma = comma || other.comma;
    return !point || !comma;
  }

  bool point = false, comma = false;
};

/// A stretch of whole lines, and what was read from it.
struct Block {
  std::string_view text;
  std::vector<double> values;
  std::vector<std::uint32_t> lines;
  std::uint32_t last_line = 0;
  DecimalMark mark;
  bool is_read = false;
};

struct BlockReader {
  const CsvLayout& layout;
  const std::vector<std::string>& names;
  const std::string& source;

  /// The block follows so many lines.
  void read(Block& block, std::uint32_t before) const {
    Lines lines(block.text, before);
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
        if (layout.separator == ';' && !block.mark.admits(cell))
          throw error("decimal points and decimal commas are mixed");
        block.values.push_back(*value);
      }
      block.lines.push_back(line->number);
    }
    block.last_line = lines.passed();
  }

  /// Each as if it began the file. One that has a fault is left unread.
  void read_together(std::vector<Block>& blocks) const {
#pragma omp parallel for schedule(dynamic) if (blocks.size() > 1)
    for (Block& block : blocks) {
      try {
        read(block, 0);
        block.is_read = true;
      } catch (const InputError&) {
        block.is_read = false;
      }
    }
  }
};

/// Takes enough for all threads from the front of a text. The blocks keep their memory.
void refill(std::vector<Block>& blocks, std::string_view& text) {
  constexpr std::size_t kMostBlocks = 128;
  constexpr std::size_t kBytes = 1 << 18;
  blocks.resize(std::min(kMostBlocks, text.size() / kBytes + 1));
  for (Block& block : blocks) {
    block.text = text.substr(0, std::min(text.find('\n', kBytes), text.size()) + 1);
    text.remove_prefix(block.text.size());
    block.values.clear();
    block.lines.clear();
  }
}

/// Holds the rest of a file to its limits, before any memory is taken.
std::size_t count_rows(Lines lines, const std::string& source, std::size_t max_rows) {
  std::size_t count = 0;
  while (const std::optional<Line> line = lines.next()) {
    check_length(*line, source);
    if (!line->comment() && ++count > max_rows)
      throw too_many_rows({source, line->number}, max_rows);
  }
  return count;
}

}  // namespace

Rows parse_csv(std::string_view text, const std::string& source,
               const std::vector<std::string>& wanted, const std::vector<std::string>& optional,
               std::size_t max_rows) {
  Lines lines(text);
  const CsvLayout layout = read_layout(lines, source, wanted, optional);
  std::vector<std::string> names = wanted;
  names.append_range(layout.extras);

  Rows rows{.width = names.size(), .source = source, .extras = layout.extras};
  const std::size_t count = count_rows(lines, source, max_rows);
  rows.values.reserve(count * rows.width);
  rows.lines.reserve(count);

  const BlockReader reader{layout, names, source};
  DecimalMark mark;
  std::uint32_t before = lines.passed();
  std::vector<Block> blocks;
  for (std::string_view rest = lines.rest(); !rest.empty();) {
    refill(blocks, rest);
    reader.read_together(blocks);
    for (const Block& block : blocks) {
      // Read again in its place, a block with a fault throws the right error.
      Block again{.text = block.text, .mark = mark};
      if (!block.is_read || !mark.admits(block.mark)) reader.read(again, before);
      rows.values.append_range(block.values);
      for (const std::uint32_t line : block.lines) rows.lines.push_back(before + line);
      before += block.last_line;
    }
  }
  return rows;
}

}  // namespace carom::io
