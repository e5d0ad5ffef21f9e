#pragma once

#include <filesystem>
#include <string>

#include "host/scene/value.hpp"

namespace carom::scene {

/// A scene as it was read, before any formula is evaluated.
struct Document {
  std::string name;
  std::string text;
  std::filesystem::path folder;  ///< Where relative paths in the scene begin.
  Value root;

  const Value::List& parameters() const {
    static const Value::List none;
    const Value* table = root.find("parameters");
    return table == nullptr ? none : table->entries();
  }
};

}  // namespace carom::scene
