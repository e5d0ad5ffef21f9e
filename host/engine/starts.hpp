#pragma once

#include "host/engine/job.hpp"

namespace carom::engine {

inline constexpr u64 kDefaultMembers = 100'000;

/// Whether there are as many of these starts as anyone asks for, drawn from a measure.
bool is_drawn(const Starts& starts);

/// Sets a job's members and its model's kind of start, and reads those that are given.
GivenStarts choose_starts(Job& job);

/// All that, and a billiard's speeds and given starts. Throws InputError for a start that is
/// not in the table.
void set_starts(Job& job);

/// The starts, as an option would give them.
std::string describe_starts(const Job& job);

}  // namespace carom::engine
