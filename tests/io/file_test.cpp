#include "host/io/file.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <string>

#include "tests/support/expect_error.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::io {
namespace {

TEST(ReadFile, ReadsEveryByteUpToTheLimit) {
  const test::TempFolder folder;
  const std::string bytes = std::string(200'000, '\0') + "\r\n";
  const std::filesystem::path path = folder.write("a", bytes);
  EXPECT_EQ(read_file(path, bytes.size()), bytes);
  EXPECT_INPUT_ERROR(read_file(path, bytes.size() - 1), "larger than the limit of 200001 bytes");
}

TEST(ReadFile, ReadsAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "1,2", 3), 3);
  close(ends[1]);
  EXPECT_EQ(read_file("/dev/fd/" + std::to_string(ends[0]), 10), "1,2");
  close(ends[0]);
}

TEST(ReadFile, StopsAnEndlessStream) {
  EXPECT_INPUT_ERROR(read_file("/dev/zero", 1000), "larger than the limit");
}

TEST(ReadFile, SaysWhyItCannot) {
  const test::TempFolder folder;
  EXPECT_INPUT_ERROR(read_file(folder.path() / "a", 10), "/a: cannot be read: No such file");
  EXPECT_INPUT_ERROR(read_file(folder.path(), 10), "is a folder");
}

}  // namespace
}  // namespace carom::io
