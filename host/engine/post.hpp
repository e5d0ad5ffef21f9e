#pragma once

#include <optional>
#include <string>

namespace carom::engine {

/// Carries messages between the processes of a run, in order on each line. Any thread may use it.
class Post {
 public:
  struct Address {
    int rank, line;
  };

  virtual ~Post() = default;
  virtual void send(const Address& to, const std::string& message) = 0;
  /// The next message, if one has come.
  virtual std::optional<std::string> poll(const Address& from) = 0;
};

}  // namespace carom::engine
