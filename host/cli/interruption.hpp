#pragma once

namespace carom::cli {

/// While it lives, SIGINT and SIGTERM only ask the command to stop. A later Ctrl-C ends it at once.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  static bool has_come();
  /// Ends the process by the signal that came, if any, so that a shell's loop ends too.
  static void pass_on();
};

}  // namespace carom::cli
