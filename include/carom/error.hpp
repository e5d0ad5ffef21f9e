#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace carom {

/// Where a piece of input stands: a file and line, or an option such as "--start" with line 0.
struct Location {
  std::string source;
  std::size_t line = 0;

  std::string text() const { return line == 0 ? source : source + ":" + std::to_string(line); }
};

/// A scene, file or option that cannot be used. It is thrown before any work is done.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Location& where, const std::string& cause)
      : std::runtime_error(where.text() + ": " + cause) {}
};

}  // namespace carom
