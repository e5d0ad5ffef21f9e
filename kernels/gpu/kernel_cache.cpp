#include "kernels/gpu/kernel_cache.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace carom::gpu {
namespace {

constexpr std::size_t kHashLength = 16;

std::string hash_of(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

}  // namespace

std::filesystem::path default_cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"CAROM_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "carom"}, {"HOME", ".cache/carom"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0')
      return std::filesystem::path(value) / below / "kernels-1";
  }
  return {};
}

std::string cached(const std::filesystem::path& folder, const std::string& key,
                   const std::function<std::string()>& make) {
  if (folder.empty()) return make();
  const std::filesystem::path path = folder / hash_of(key);
  std::ostringstream stored;
  stored << std::ifstream(path, std::ios::binary).rdbuf();
  if (const std::string entry = stored.str(); entry.size() > kHashLength) {
    std::string bytes = entry.substr(kHashLength);
    if (entry.starts_with(hash_of(key + bytes))) return bytes;
  }

  std::string bytes = make();
  // Renaming is atomic, so whichever process comes last leaves a whole entry.
  const std::filesystem::path draft = fmt::format("{}.{:x}", path.string(), std::random_device{}());
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  std::ofstream(draft, std::ios::binary) << hash_of(key + bytes) << bytes;
  std::filesystem::rename(draft, path, ignored);
  return bytes;
}

}  // namespace carom::gpu
