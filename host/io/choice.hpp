#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "carom/error.hpp"
#include "host/io/suggest.hpp"

namespace carom::io {

/// One of the words that may be typed in some place, and what it stands for.
template <class Meaning>
struct Choice {
  std::string_view name;
  Meaning meaning;
};

/// The meaning of a word. Throws an InputError that names the nearest choice if it has none.
template <class Choices>
auto choose(std::string_view kind, std::string_view word, const Choices& choices,
            const Location& where) {
  using Option = typename Choices::value_type;
  const auto chosen = std::ranges::find(choices, word, &Option::name);
  if (chosen != choices.end()) return chosen->meaning;

  std::vector<std::string> known(choices.size());
  std::ranges::transform(choices, known.begin(), &Option::name);
  throw InputError(where, unknown(kind, word, known));
}

template <class Meaning, std::size_t Count>
std::string_view name_among(const std::array<Choice<Meaning>, Count>& choices, Meaning meaning) {
  return std::ranges::find(choices, meaning, &Choice<Meaning>::meaning)->name;
}

}  // namespace carom::io
