#pragma once

#include <nlohmann/json.hpp>

#include "carom/carom.hpp"

// The reference answers in tests/data, each file of which names its source.

namespace carom::test {

using Json = nlohmann::json;

/// All cases of a file such as "statistics.json".
Json reference_cases(std::string_view file);
Json reference_case(std::string_view file, std::string_view name);

inline Json literature(std::string_view name) { return reference_case("literature.json", name); }

/// A scene of the examples, such as "pool/table.toml".
Scene example(const std::string& path);

/// A case's table as a scene.
Scene scene_of(const Json& reference);

}  // namespace carom::test
