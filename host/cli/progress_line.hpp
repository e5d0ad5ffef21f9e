#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace carom::cli {

/// The words of the progress line, `seconds` after the run had `first_share`.
std::string describe_progress(double share, std::uint64_t events, double seconds,
                              std::string_view unit = "collisions", double first_share = 0);

/// A line on stderr that rewrites itself, and leaves nothing behind.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view unit) : unit_(unit) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(double share, std::uint64_t events);

 private:
  struct News {
    std::chrono::steady_clock::time_point time;
    double share;
    std::uint64_t events;
  };

  std::string_view unit_;
  std::optional<News> first_;
};

}  // namespace carom::cli
