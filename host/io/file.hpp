#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace carom::io {

/// Throws InputError if `source` has more bytes than its limit.
void check_size(std::uintmax_t bytes, std::uintmax_t max_bytes, const std::string& source);

/// All bytes of a file or pipe. Throws InputError if it is unreadable or larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// A UTF-8 file's bytes without their byte-order mark. Throws InputError for binary data and for
/// UTF-16, both known by their zero bytes.
std::string_view as_text(std::string_view bytes, const std::string& source);

/// Shows the same bytes to `use`. A large file is mapped, as a copy would take as long as parsing
/// it.
void view_file(const std::filesystem::path& path, std::uintmax_t max_bytes,
               const std::function<void(std::string_view)>& use);

}  // namespace carom::io
