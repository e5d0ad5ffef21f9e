#include "host/io/npy.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <sstream>

#include "host/io/text.hpp"

namespace carom::io {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are stored");

// A file is the magic string, two version bytes, the length of a Python dictionary, that
// dictionary, and the data.
constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kLengthOffset = kMagic.size() + 2;
constexpr std::size_t kDataAlignment = 64;
/// All that the first version can hold. A plain array takes 118.
constexpr std::size_t kMaxHeaderBytes = 65'535;

struct ElementType {
  std::string_view dtype;
  std::size_t size;
  double (*load)(const char* bytes);
};

template <class Number>
constexpr ElementType element_type(std::string_view dtype) {
  return {dtype, sizeof(Number), [](const char* bytes) {
            Number number{};
            std::memcpy(&number, bytes, sizeof number);
            return static_cast<double>(number);
          }};
}

constexpr std::array kElementTypes{element_type<double>("<f8"), element_type<float>("<f4"),
                                   element_type<std::int64_t>("<i8"),
                                   element_type<std::int32_t>("<i4")};

struct Sections {
  std::string_view dictionary, data;
};

Sections split_sections(std::string_view bytes, const Location& where) {
  const auto take = [&](std::size_t count) {
    if (bytes.size() < count) throw InputError(where, "is cut short in its .npy header");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  };
  const char major_version = take(kLengthOffset)[kMagic.size()];
  const std::string_view stored_length = take(major_version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, stored_length.data(), stored_length.size());
  if (length > kMaxHeaderBytes) {
    throw InputError(
        where, fmt::format("has a .npy header beyond the limit of {} bytes", kMaxHeaderBytes));
  }
  const std::string_view dictionary = take(length);
  return {dictionary, bytes};
}

/// The text from the start of a key's value to the end of the dictionary.
std::string_view value_of(std::string_view key, std::string_view dictionary,
                          const Location& where) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos)
    throw InputError(where, fmt::format("has no {} in its .npy header", key));
  return trim(dictionary.substr(colon + 1));
}

const ElementType& read_element_type(std::string_view value, const Location& where) {
  for (const ElementType& type : kElementTypes)
    if (value.starts_with(fmt::format("'{}'", type.dtype))) return type;
  throw InputError(where, "must hold plain little-endian float64, float32, int64 or int32 numbers");
}

std::size_t read_row_count(std::string_view value, const std::vector<std::string>& names,
                           const Location& where) {
  std::istringstream tuple(std::string(value.substr(0, value.find(')'))));
  std::vector<std::size_t> shape;
  char punctuation = 0;
  for (std::size_t extent = 0; tuple >> punctuation >> extent;) shape.push_back(extent);

  if (shape.empty() || shape.size() > 2 || shape.back() != names.size()) {
    throw InputError(where, fmt::format("has shape ({}), but columns {} need shape (rows, {})",
                                        fmt::join(shape, ", "), comma_list(names), names.size()));
  }
  return shape.size() == 2 ? shape.front() : 1;
}

}  // namespace

std::string npy_header(std::string_view dtype, const std::vector<std::size_t>& shape) {
  std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", dtype,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  const std::size_t unpadded = kLengthOffset + sizeof(std::uint16_t) + dictionary.size() + 1;
  dictionary.append(kDataAlignment - unpadded % kDataAlignment, ' ').push_back('\n');

  const std::string version{1, 0};
  const std::string length{static_cast<char>(dictionary.size() % 256),
                           static_cast<char>(dictionary.size() / 256)};
  return std::string(kMagic) + version + length + dictionary;
}

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

StoredArray parse_stored_array(std::string_view bytes, const std::string& source) {
  const Sections sections = split_sections(bytes, {source});
  const std::string_view dtype = value_of("'descr'", sections.dictionary, {source});
  const auto as = [&]<class T>(T /*element*/) -> StoredArray {
    std::vector<T> values(sections.data.size() / sizeof(T));
    sections.data.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
    return values;
  };
  if (dtype.starts_with("'<f8'")) return as(double{});
  if (dtype.starts_with("'<u8'")) return as(std::uint64_t{});
  if (dtype.starts_with("'<i4'")) return as(std::int32_t{});
  if (dtype.starts_with("'|b1'")) return as(std::uint8_t{});
  throw InputError({source}, "is not an array of results");
}

Rows parse_npy(std::string_view bytes, const std::string& source,
               const std::vector<std::string>& names, std::size_t max_rows) {
  const Location where{source};
  const auto [dictionary, data] = split_sections(bytes, where);
  const ElementType& type = read_element_type(value_of("'descr'", dictionary, where), where);
  const bool by_column = value_of("'fortran_order'", dictionary, where).starts_with("True");
  const std::size_t count = read_row_count(value_of("'shape'", dictionary, where), names, where);

  const std::size_t width = names.size();
  const std::size_t stored = data.size() / (width * type.size);
  if (stored < count)
    throw InputError(where, fmt::format("is cut short: it holds {} of {} rows", stored, count));
  if (data.size() > count * width * type.size)
    throw InputError(where, "has more data after its array; save one array in each file");
  if (count > max_rows) throw too_many_rows(where, max_rows);

  Rows rows{.width = width, .source = source};
  rows.values.reserve(count * width);
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t index = by_column ? column * count + row : row * width + column;
      const double value = type.load(&data[index * type.size]);
      if (!std::isfinite(value))
        throw InputError(rows.where(row), names[column] + " is not a finite number");
      rows.values.push_back(value);
    }
  }
  return rows;
}

}  // namespace carom::io
