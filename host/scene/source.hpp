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

/// An entry of one of the scene's tables, if it has that.
inline const Value* entry_of(const Description& scene, std::string_view name,
                             std::string_view key) {
  const Value* table = scene.source->document->root.find(name);
  return table != nullptr ? table->find(key) : nullptr;
}

}  // namespace carom::scene
