#pragma once

#include <array>
#include <optional>
#include <string>

#include "carom/result.hpp"

namespace carom::report {

inline constexpr int kFormat = 1;

inline constexpr auto kCounts =
    std::to_array<std::pair<const char*, std::uint64_t MemberCounts::*>>(
        {{"members", &MemberCounts::members},
         {"collisions", &MemberCounts::collisions},
         {"completed", &MemberCounts::completed},
         {"lost", &MemberCounts::lost},
         {"frozen", &MemberCounts::frozen},
         {"escaped", &MemberCounts::escaped},
         {"capped", &MemberCounts::capped},
         {"pinned", &MemberCounts::pinned},
         {"settled", &MemberCounts::settled},
         {"singular", &MemberCounts::singular},
         {"corners", &MemberCounts::corners},
         {"steps", &MemberCounts::steps}});

/// With U+FFFD in place of any byte that does not belong.
std::string as_valid_utf8(std::string_view text);

/// The summary of docs/output.md.
std::string as_json(const Result& result);

/// The `inputs` hash of a stored summary, if it is one.
std::optional<std::string> inputs_of_summary(const std::string& json);

}  // namespace carom::report
