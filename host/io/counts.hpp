#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "carom/result.hpp"

namespace carom::io {

/// Every count and its name, in the order of a summary.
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
static_assert(sizeof(MemberCounts) == kCounts.size() * sizeof(std::uint64_t));

}  // namespace carom::io
