#pragma once

// A target includes this, and defines `seeds` and `read`.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <print>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "carom/error.hpp"

namespace carom::fuzz {

/// Valid inputs for the fuzzer to start from.
std::vector<std::string> seeds();

/// Uses the bytes as the program would. It may throw InputError, and nothing else.
void read(std::string_view bytes);

/// For what a reader promises about the input that it accepts.
inline void require(bool holds, std::source_location place = std::source_location::current()) {
  if (holds) return;
  std::println(stderr, "{}:{}: a promise is broken", place.file_name(), place.line());
  std::abort();
}

}  // namespace carom::fuzz

// NOLINTBEGIN(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry
// points.

/// Writes the seeds into the folder that CAROM_FUZZ_SEEDS names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("CAROM_FUZZ_SEEDS");
  if (folder == nullptr) return 0;
  int count = 0;
  for (const std::string& seed : carom::fuzz::seeds())
    std::ofstream(folder + ("/seed-" + std::to_string(count++)), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    carom::fuzz::read({reinterpret_cast<const char*>(data), size});
  } catch (const carom::InputError& refusal) {
    carom::fuzz::require(*refusal.what() != '\0');
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming, misc-definitions-in-headers)
