#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace carom::cli {

/// The words of the progress line, `seconds` into a run.
std::string describe_progress(double share, std::uint64_t events, double seconds,
                              std::string_view unit = "collisions");

/// A line on stderr that rewrites itself, and leaves nothing behind.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view unit) : unit_(unit) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(double share, std::uint64_t events);

 private:
  std::string_view unit_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

}  // namespace carom::cli
