#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Plain values as their bytes, and strings and vectors as their size and then their elements. One
// function that takes either archive both writes and reads a structure.

namespace carom::io {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Bytes = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

class Writer {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

  std::string bytes;

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (Bytes<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      put(std::uint64_t{value.size()});
      if constexpr (Bytes<typename T::value_type>) {
        bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
      } else {
        for (const auto& element : value) put(element);
      }
    }
  }
};

/// Throws std::out_of_range at the end of its bytes, and takes no memory for more than they hold.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  bool is_at_end() const { return rest_.empty(); }

 private:
  std::string_view take(std::uint64_t count, std::size_t each) {
    if (count > rest_.size() / each) throw std::out_of_range("it ends too early");
    const std::string_view taken = rest_.substr(0, count * each);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class T>
  void get(T& value) {
    if constexpr (Bytes<T>) {
      take(1, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (Bytes<typename T::value_type>) {
      const std::string_view taken = take(next<std::uint64_t>(), sizeof value[0]);
      value.resize(taken.size() / sizeof value[0]);
      taken.copy(reinterpret_cast<char*>(value.data()), taken.size());
    } else {
      value.clear();
      for (auto left = next<std::uint64_t>(); left != 0; --left) get(value.emplace_back());
    }
  }

  std::string_view rest_;
};

}  // namespace carom::io
