#include "host/io/npy.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>

#include "tests/support/expect_error.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::io {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

/// The header as numpy.save writes it for a small array: 128 bytes.
std::string saved_header(std::string dictionary) {
  dictionary.resize(117, ' ');
  return "\x93NUMPY\x01\x00v\x00"s + dictionary + '\n';
}

Rows points_in(const std::string& bytes) {
  return read_columns(test::TempFolder().write("a.npy", bytes), {"x", "y"});
}

TEST(Npy, WritesTheHeadersThatNumPyWrites) {
  EXPECT_EQ(npy_header("<f8", {3, 2}),
            saved_header("{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }"));
  EXPECT_EQ(npy_header("|b1", {7}),
            saved_header("{'descr': '|b1', 'fortran_order': False, 'shape': (7,), }"));
}

TEST(Npy, ReadsEachElementType) {
  EXPECT_THAT(points_in(npy_header("<f8", {2, 2}) + bytes_of({0.1, 2., 3., 4.})).values,
              ElementsAre(0.1, 2, 3, 4));
  EXPECT_THAT(points_in(npy_header("<f4", {1, 2}) + bytes_of({0.1F, 2.F})).values,
              ElementsAre(0.1F, 2));
  EXPECT_THAT(points_in(npy_header("<i8", {1, 2}) + bytes_of<std::int64_t>({-1, 2})).values,
              ElementsAre(-1, 2));
  EXPECT_THAT(points_in(npy_header("<i4", {2}) + bytes_of<std::int32_t>({-1, 2})).values,
              ElementsAre(-1, 2));
}

TEST(Npy, ReadsFortranOrderAndVersionTwo) {
  const std::string header =
      "\x93NUMPY\x02\x00\x39\0\0\0{'shape': (3, 2), 'fortran_order': True, 'descr': '<f8'}\n"s;
  EXPECT_THAT(points_in(header + bytes_of({1., 3., 5., 2., 4., 6.})).values,
              ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Npy, RefusesAFileCutAnywhere) {
  const std::string whole = npy_header("<f8", {2, 2}) + bytes_of({1., 2., 3., 4.});
  for (std::size_t size = "\x93NUMPY"s.size(); size < whole.size(); ++size)
    EXPECT_INPUT_ERROR(points_in(whole.substr(0, size)), "is cut short");
}

TEST(Npy, RefusesOtherArrays) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_INPUT_ERROR(points_in(npy_header("<f8", {2, 3})), "has shape (2, 3), but columns x, y");
  EXPECT_INPUT_ERROR(points_in(npy_header(">f8", {1, 2})), "must hold plain little-endian");
  EXPECT_INPUT_ERROR(points_in(npy_header("<f8", {0, 2})), "has no rows");
  EXPECT_INPUT_ERROR(points_in(npy_header("<f8", {1ULL << 62, 2})), "is cut short");
  EXPECT_INPUT_ERROR(points_in(npy_header("<f8", {2}) + bytes_of({1., 2., 3.})), "has more data");
  EXPECT_INPUT_ERROR(points_in(saved_header("{'descr': '<f8'}")), "has no 'fortran_order'");
  EXPECT_INPUT_ERROR(points_in(npy_header("<f8", {2, 2}) + bytes_of({1., 2., 3., kInfinity})),
                     "a.npy[1]: y is not a finite number");
}

}  // namespace
}  // namespace carom::io
