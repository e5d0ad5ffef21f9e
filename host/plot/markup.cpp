#include "host/plot/markup.hpp"

#include <algorithm>
#include <cstdint>

#include "host/io/text.hpp"
#include "host/report/json.hpp"

namespace carom::drawing {
namespace {

bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' '; }

}  // namespace

std::string shown(std::string_view text, std::size_t most) {
  std::string line = report::as_valid_utf8(text);
  std::ranges::replace_if(line, is_control, ' ');
  if (io::characters_in(line) <= most) return line;
  std::size_t seen = 0;
  line.erase(std::ranges::find_if(
                 line, [&](char byte) { return io::begins_a_character(byte) && ++seen == most; }),
             line.end());
  return line + "…";
}

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char byte : report::as_valid_utf8(text)) {
    if (std::string_view("<>&\"'").contains(byte)) {
      markup.append("&#").append(std::to_string(int{byte})).push_back(';');
    } else {
      markup.push_back(is_control(byte) && byte != '\n' ? ' ' : byte);
    }
  }
  return markup;
}

std::string data_url(std::string_view png) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string url = "data:image/png;base64,";
  for (std::size_t first = 0; first < png.size(); first += 3) {
    const std::string_view bytes = png.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i)
      url.push_back(i <= bytes.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=');
  }
  return url;
}

}  // namespace carom::drawing
