#include "host/scene/value.hpp"

#include <algorithm>

#include "host/io/suggest.hpp"

namespace carom::scene {
namespace {

template <class Type>
const Type& content_as(const Value& value, std::string_view expected) {
  if (!value.is<Type>()) value.fail("must be " + std::string(expected));
  return std::get<Type>(value.content);
}

}  // namespace

bool Value::boolean() const { return content_as<bool>(*this, "true or false"); }

const std::string& Value::text() const { return content_as<std::string>(*this, "a string"); }

const Value::List& Value::list(std::string_view expected) const {
  return content_as<List>(*this, expected);
}

const Value::List& Value::pair(std::string_view expected) const {
  const List& elements = list(expected);
  if (elements.size() != 2) fail("must be " + std::string(expected));
  return elements;
}

const Value::List& Value::entries() const { return content_as<Table>(*this, "a table").entries; }

const Value* Value::find(std::string_view name) const {
  const auto entry = std::ranges::find(entries(), name, &Value::key);
  return entry == entries().end() ? nullptr : &*entry;
}

const Value& Value::at(std::string_view name) const {
  const Value* entry = find(name);
  if (entry == nullptr) fail("needs the key '" + std::string(name) + "'");
  return *entry;
}

void Value::allow_only(const std::vector<std::string>& names) const {
  for (const Value& entry : entries()) {
    if (!std::ranges::contains(names, entry.key))
      throw InputError(entry.where, io::unknown("key", entry.key, names));
  }
}

void Value::fail(const std::string& complaint) const {
  throw InputError(where, "'" + key + "' " + complaint);
}

}  // namespace carom::scene
