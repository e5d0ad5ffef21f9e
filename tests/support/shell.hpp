#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include "host/io/file.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::test {

struct Finished {
  int status;
  std::string out, err;
};

inline std::string text_of(const std::filesystem::path& file) {
  return io::read_file(file, 1 << 30);
}

/// Runs a command line in a folder, with the programs that were built beside this one in its PATH.
inline Finished shell(const std::string& command, const TempFolder& folder) {
  const TempFolder streams;
  const std::string line = fmt::format(
      "cd '{0}' && PATH='{1}':$PATH && ({2}) >'{3}/out' 2>'{3}/err'", folder.path().string(),
      std::filesystem::read_symlink("/proc/self/exe").parent_path().string(), command,
      streams.path().string());
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), text_of(streams.path() / "out"), text_of(streams.path() / "err")};
}

}  // namespace carom::test
