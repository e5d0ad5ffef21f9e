#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace carom::gpu {

/// $CAROM_CACHE_DIR, or else carom's folder in the user's cache. Empty if the user has no home.
std::filesystem::path default_cache_folder();

/// The bytes that `make` gave for this key in any process, or else what it gives now. A cache that
/// is damaged, read-only or shared with other processes only costs time.
std::string cached(const std::filesystem::path& folder, const std::string& key,
                   const std::function<std::string()>& make);

}  // namespace carom::gpu
