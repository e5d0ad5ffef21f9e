#pragma once

#include <memory>

#include "host/scene/context.hpp"
#include "host/scene/description.hpp"
#include "host/scene/document.hpp"

namespace carom::scene {

/// What a description was made from, for those who need its formulas as well as their values.
struct Source {
  std::shared_ptr<const Document> document;
  Value::List definitions;  ///< Of the parameters, with those that were set.
  Context context;
};

/// An entry of the scene's [run] table, if it has that.
inline const Value* run_entry(const Description& scene, std::string_view key) {
  const Value* table = scene.source->document->root.find("run");
  return table != nullptr ? table->find(key) : nullptr;
}

}  // namespace carom::scene
