#include "host/io/durable.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

#include "carom/error.hpp"

namespace carom::io {

void replace_durably(const std::filesystem::path& path, std::string_view bytes) {
  const std::string draft = path.string() + ".part";
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(draft.c_str(), "wbe"), std::fclose);
  if (file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
      std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), path.c_str()) == 0)
    return;
  const int cause = errno;
  std::remove(draft.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw InputError({folder.string()}, "cannot make this folder: " + error.message());
  descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw InputError({folder.string()}, "another run is using this folder");
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace carom::io
