#include "host/io/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include "carom/error.hpp"

namespace carom::io {

void check_size(std::uintmax_t bytes, std::uintmax_t max_bytes, const std::string& source) {
  if (bytes > max_bytes)
    throw InputError({source},
                     "is larger than the limit of " + std::to_string(max_bytes) + " bytes");
}

std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  const Location where{path.string()};
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(where, "cannot be read: " + std::generic_category().message(errno));
  if (is_directory(path)) throw InputError(where, "is a folder, not a file");

  std::string bytes;
  if (is_regular_file(path)) {
    const std::uintmax_t size = file_size(path);
    check_size(size, max_bytes, where.source);
    bytes.reserve(size);
  }
  // In blocks, because a pipe has no size.
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    check_size(bytes.size(), max_bytes, where.source);
  }
  if (file.bad()) throw InputError(where, "cannot be read to its end");
  return bytes;
}

void view_file(const std::filesystem::path& path, std::uintmax_t max_bytes,
               const std::function<void(std::string_view)>& use) {
  constexpr std::uintmax_t kLarge = 1 << 20;
  std::error_code has_no_size;
  const std::uintmax_t size = file_size(path, has_no_size);
  if (has_no_size || size < kLarge) {
    use(read_file(path, max_bytes));
    return;
  }
  check_size(size, max_bytes, path.string());
  const int file = open(path.c_str(), O_RDONLY);
  void* first = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const int cause = errno;
  close(file);
  if (first == MAP_FAILED)
    throw InputError({path.string()}, "cannot be read: " + std::generic_category().message(cause));
  const auto unmap = [size](void* mapped) { munmap(mapped, size); };
  const std::unique_ptr<void, decltype(unmap)> mapping(first, unmap);
  use({static_cast<const char*>(first), size});
}

std::string_view as_text(std::string_view bytes, const std::string& source) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.contains('\0'))
    throw InputError({source}, "is not UTF-8 text; save it as plain text in that encoding");
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return bytes;
}

}  // namespace carom::io
