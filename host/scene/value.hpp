#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/error.hpp"

namespace carom::scene {

/// A TOML value that knows its key and line, so that each accessor can throw a full InputError.
struct Value {
  using List = std::vector<Value>;
  struct Table {
    List entries;
  };

  std::string key;  ///< The elements of a list have the list's key.
  Location where;
  std::variant<bool, std::int64_t, double, std::string, List, Table> content;

  template <class Type>
  bool is() const {
    return std::holds_alternative<Type>(content);
  }

  bool boolean() const;
  const std::string& text() const;
  /// `expected` completes "'key' must be ...".
  const List& list(std::string_view expected) const;
  const List& pair(std::string_view expected) const;

  // For tables.
  const List& entries() const;
  const Value* find(std::string_view name) const;
  const Value& at(std::string_view name) const;
  void allow_only(const std::vector<std::string>& names) const;

  /// Throws "file:line: 'key' <complaint>".
  [[noreturn]] void fail(const std::string& complaint) const;
};

}  // namespace carom::scene
