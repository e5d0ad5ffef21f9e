#include "host/io/suggest.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

#include "host/io/text.hpp"

namespace carom::io {
namespace {

/// The fewest insertions, deletions and replacements that turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> to_prefix(b.size() + 1);
  std::ranges::iota(to_prefix, 0);
  for (const char letter : a) {
    std::size_t diagonal = to_prefix[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      const std::size_t best = std::min({replaced, to_prefix[j] + 1, to_prefix[j - 1] + 1});
      diagonal = std::exchange(to_prefix[j], best);
    }
  }
  return to_prefix.back();
}

}  // namespace

std::string did_you_mean(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return "";
  const auto distance = [folded = lower_case(excerpt(word))](const std::string& other) {
    return edit_distance(folded, lower_case(other));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  const bool half_alike = 2 * distance(nearest) <= std::max(excerpt(word).size(), nearest.size());
  return half_alike ? "; did you mean '" + nearest + "'?"
                    : "; the choices are " + comma_list(known);
}

std::string unknown(std::string_view kind, std::string_view word,
                    const std::vector<std::string>& known) {
  return "unknown " + std::string(kind) + " '" + excerpt(word) + "'" + did_you_mean(word, known);
}

}  // namespace carom::io
