#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom::io {

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result)
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  return result;
}

inline bool begins_a_character(char byte) { return (byte & 0xC0) != 0x80; }

/// Of UTF-8, in which one may take several bytes.
inline std::size_t characters_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, begins_a_character));
}

/// The start of a text that may be too long for a message.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 60;
  return std::string(text.substr(0, kLength)) + (text.size() > kLength ? "..." : "");
}

inline std::string comma_list(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) list.append(list.empty() ? "" : ", ").append(word);
  return list;
}

/// The finite number that is the whole of `text`, correctly rounded and whatever the locale.
template <class Real = double>
std::optional<Real> parse_finite(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Real number = 0;
  const char* const last = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), last, number);
  if (error != std::errc() || stop != last || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace carom::io
