#pragma once

#include "host/engine/job.hpp"

// The steps of `trace`, for those who follow many members of one job.

namespace carom::analysis {

using OnRow = std::function<void(const TraceRow&)>;

/// Those of a world or a tree are all in memory at once.
inline constexpr double kMostRowsOfBodies = 1e7;

struct Tracing {
  bool has_section = false;
  bool begins_at_zero = false;  ///< Whether samples in time include the start. A tree's never do.
};

/// Throws InputError.
void plan_trace(engine::Job& job, const Options& given);
/// That of the job's options.
Result trace_member(const engine::Job& job, const Tracing& tracing, const OnRow& on_row);

}  // namespace carom::analysis
