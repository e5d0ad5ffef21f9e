#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "kernels/backend.hpp"

namespace carom::gpu {

/// A structure travels as words, which the compiler folds into constants. Those in which the tasks
/// differ are read at run time, so that one kernel serves any sweep.
template <class StructureOf>
std::string structure_words(std::span<const Task> tasks, StructureOf structure_of) {
  using Structure = decltype(structure_of(*tasks.front().model));
  static_assert(std::has_unique_object_representations_v<Structure>);
  const auto words_of = [&](const Task& task) {
    return std::bit_cast<std::array<u32, sizeof(Structure) / sizeof(u32)>>(
        structure_of(*task.model));
  };
  const auto first = words_of(tasks.front());
  std::vector<std::string> words;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const bool is_shared =
        std::ranges::all_of(tasks, [&](const Task& task) { return words_of(task)[i] == first[i]; });
    words.push_back(is_shared ? std::to_string(first[i]) : fmt::format("task.structure[{}]", i));
  }
  return fmt::format("{}", fmt::join(words, ", "));
}

/// For each feature in turn, whether any task has it.
template <class FeaturesOf>
std::string features_of_any(std::span<const Task> tasks, FeaturesOf features_of) {
  using Flags = std::array<bool, sizeof(features_of(*tasks.front().model))>;
  Flags any{};
  for (const Task& task : tasks)
    std::ranges::transform(any, std::bit_cast<Flags>(features_of(*task.model)), any.begin(),
                           std::logical_or{});
  return fmt::format("{}", fmt::join(any, ", "));
}

}  // namespace carom::gpu
