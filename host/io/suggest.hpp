#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carom::io {

/// The tail of a message about an unknown word: "; did you mean 'radius'?" if a known word is
/// near, else "; the choices are a, b, c", and nothing if no word is known.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& known);

/// The whole message: "unknown key 'radus'; did you mean 'radius'?" for the kind "key".
std::string unknown(std::string_view kind, std::string_view word,
                    const std::vector<std::string>& known);

}  // namespace carom::io
