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
                              std::string_view unit) {
  return fmt::format(
      "{:5.1f}%  {:.3g} {} a second{}", 100 * share, static_cast<double>(events) / seconds, unit,
      share > 0 ? ", " + describe_time(seconds * (1 - share) / share) + " left" : "");
}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs(kEraseLine, stderr);
}

void ProgressLine::show(double share, std::uint64_t events) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began_;
  fmt::print(stderr, "{}{}", kEraseLine, describe_progress(share, events, elapsed.count(), unit_));
  shown_ = true;
}

}  // namespace carom::cli
