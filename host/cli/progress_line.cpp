#include "host/cli/progress_line.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace carom::cli {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

std::string describe_time(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string describe_progress(double share, std::uint64_t events, double seconds,
                              std::string_view unit, double first_share) {
  return fmt::format(
      "{:5.1f}%  {:.3g} {} a second{}", 100 * share, static_cast<double>(events) / seconds, unit,
      share > first_share
          ? ", " + describe_time(seconds * (1 - share) / (share - first_share)) + " left"
          : "");
}

ProgressLine::~ProgressLine() {
  if (first_) std::fputs(kEraseLine, stderr);
}

void ProgressLine::show(double share, std::uint64_t events) {
  // Rates count from the first news, which after a checkpoint include earlier sittings.
  const auto now = std::chrono::steady_clock::now();
  if (!first_) {
    first_ = {now, share, events};
    return;
  }
  const std::chrono::duration<double> elapsed = now - first_->time;
  fmt::print(stderr, "{}{}", kEraseLine,
             describe_progress(share, events - std::min(events, first_->events), elapsed.count(),
                               unit_, first_->share));
}

}  // namespace carom::cli
