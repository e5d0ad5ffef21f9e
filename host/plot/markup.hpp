#pragma once

#include <string>
#include <string_view>

// Users' text, on its way into a picture or a page.

namespace carom::drawing {

/// Valid UTF-8 on one line, cut to so many characters.
std::string shown(std::string_view text, std::size_t most);
/// For XML or HTML, between tags or in quotes.
std::string escaped(std::string_view text);
/// For a `src` or an `href`.
std::string data_url(std::string_view png);

}  // namespace carom::drawing
