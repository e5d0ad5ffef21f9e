#pragma once

#include <filesystem>
#include <string_view>

namespace carom::io {

/// Replaces a file so that, even after a loss of power, it is the old one or the new. Throws
/// std::system_error. Only one process may do so at a time.
void replace_durably(const std::filesystem::path& path, std::string_view bytes);

/// Keeps other holders out of a folder, where its file system has locks. It ends with the process.
class FolderLock {
 public:
  /// Makes the folder. Throws InputError if that fails, or if it is held.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace carom::io
