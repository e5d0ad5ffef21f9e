// The only file that includes toml++, which is slow to compile.

#include "host/scene/toml.hpp"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace carom::scene {
namespace {

Value to_value(const toml::node& node, std::string_view key, const std::string& source) {
  Value value{std::string(key), {source, node.source().begin.line}};
  if (const auto* table = node.as_table()) {
    Value::List& entries = value.content.emplace<Value::Table>().entries;
    for (const auto& [name, entry] : *table) entries.push_back(to_value(entry, name.str(), source));
  } else if (const auto* array = node.as_array()) {
    Value::List& elements = value.content.emplace<Value::List>();
    for (const toml::node& element : *array) elements.push_back(to_value(element, key, source));
  } else if (const auto* text = node.as_string()) {
    value.content = text->get();
  } else if (const auto* integer = node.as_integer()) {
    value.content = integer->get();
  } else if (const auto* real = node.as_floating_point()) {
    value.content = real->get();
  } else if (const auto* boolean = node.as_boolean()) {
    value.content = boolean->get();
  } else {
    value.fail("cannot be a date or a time of day");
  }
  return value;
}

/// toml++ limits the nesting of values but not of dotted keys, and would run out of stack.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  constexpr int kMostDots = 5000;  // More than any formula holds.
  std::size_t line = 1;
  int dots = 0;
  for (const char character : text) {
    if (character == '\n') ++line;
    if (character == '\n' || character == ',') dots = 0;
    if (character == '.' && ++dots > kMostDots)
      throw InputError({source, line}, "this key is nested too deeply");
  }
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& source) {
  refuse_deep_keys(text, source);
  try {
    return to_value(toml::parse(text), "scene", source);
  } catch (const toml::parse_error& error) {
    const toml::source_position& place = error.source().begin;
    throw InputError({source, place.line}, "bad TOML at column " + std::to_string(place.column) +
                                               ": " + std::string(error.description()));
  }
}

}  // namespace carom::scene
