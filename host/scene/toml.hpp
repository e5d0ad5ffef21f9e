#pragma once

#include <string>
#include <string_view>

#include "host/scene/value.hpp"

namespace carom::scene {

/// The root table. `source` names the file in messages. Throws InputError for bad syntax.
Value parse_toml(std::string_view text, const std::string& source);

}  // namespace carom::scene
