#include "host/io/suggest.hpp"

#include <gtest/gtest.h>

namespace carom::io {
namespace {

TEST(Suggest, NamesTheNearestWord) {
  EXPECT_EQ(did_you_mean("centre", {"radius", "center"}), "; did you mean 'center'?");
  EXPECT_EQ(did_you_mean("form", {"to", "from"}), "; did you mean 'from'?");
  EXPECT_EQ(did_you_mean("r", {"n", "R"}), "; did you mean 'R'?");
}

TEST(Suggest, ListsTheChoicesWhenNoneIsNear) {
  EXPECT_EQ(did_you_mean("q", {"l", "w"}), "; the choices are l, w");
  EXPECT_EQ(did_you_mean("q", {}), "");
}

}  // namespace
}  // namespace carom::io
