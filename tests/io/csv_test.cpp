#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "host/io/columns.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::io {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

Rows points_in(std::string_view text) {
  return read_columns(test::TempFolder().write("a.csv", text), {"x", "y"});
}

TEST(Csv, KeepsTheOrderAndTheLinesOfALargeFile) {
  constexpr std::size_t kRows = 200'000;
  std::string text = "x;y\r\n";
  for (std::size_t i = 0; i < kRows; ++i)
    text.append(std::to_string(i)).append(i == 0 ? ";0,5" : ";1").append("\r\n\r\n");
  const Rows rows = points_in(text);
  ASSERT_EQ(rows.size(), kRows);
  for (std::size_t i = 0; i < kRows; ++i) {
    ASSERT_EQ(rows.values[2 * i], i);
    ASSERT_EQ(rows.where(i).line, 2 * i + 2);
  }
  EXPECT_INPUT_ERROR(points_in(text + "1;a"), "a.csv:400002: y is 'a'");
  EXPECT_INPUT_ERROR(points_in(text + "1;0.5"), "a.csv:400002: decimal points and");
}

TEST(Csv, GivesTheSameRowsHoweverTheyWereSaved) {
  for (const char* text : {
           "0.5,-2\n3,0.25\n",
           "x,y\n0.5,-2\n3,0.25",
           "Y,X\n-2,0.5\n0.25,3\n",
           "x (mm), y [mm]\n+.5, -2.\n3e0, 2.5E-1\n",
           "t,x,y,note\n1,0.5,-2,\"a, \"\"b\"\", c\"\n2,3,0.25,\n",
           ",x,y\n0,0.5,-2\n1,3,0.25\n",
           "\"x\",\"y\"\n\"0.5\",\"-2\"\n\"3\",\"0.25\"\n",
           "x;y\n0,5;-2\n3;0,25\n",
           "0,5;-2\n3;0,25\n",
           "x\ty\tlong note\n0.5\t-2\ta b\n3\t0.25\t\n",
           "  0.5   -2\n  3 \t 0.25  \n",
           "\xEF\xBB\xBFx,y\r\n0.5,-2\r\n3,0.25\r\n",
           "0.5,-2\r3,0.25\r",
           "\n# note\n0.5,-2\n\n,\n  # 7,8\n3,0.25\n\n",
           "x,y,\n0.5,-2,\n3,0.25,\n",
           ",0.5,-2\n,3,0.25\n",
           "Run,7\nThe x and y of a star\nx,y\n0.5,-2\n3,0.25\n",
           "Table 1,\n0.5,-2\n3,0.25\n",
           "Corners of a star\n0.5 -2\n3 0.25\n",
           "# y,x\n-2 0.5\n0.25 3\n",
           "# y is up and x is right\n0.5 -2\n3 0.25\n",
       }) {
    EXPECT_THAT(points_in(text).values, ElementsAre(0.5, -2, 3, 0.25)) << text;
  }
}

TEST(Csv, RoundsCorrectly) {
  EXPECT_THAT(points_in("0.30901699437494745,2.2250738585072014e-308").values,
              ElementsAre(0.30901699437494745, 2.2250738585072014e-308));
}

TEST(Csv, KnowsTheLineOfEachRow) {
  const Rows rows = points_in("x,y\r\n1,2\r\n\r\n# note\r\n3,4\r\n");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows.where(1).text(), EndsWith("a.csv:5"));
}

TEST(Csv, NeverSkipsADamagedRow) {
  EXPECT_INPUT_ERROR(points_in("1,2\n3,4x\n"), "a.csv:2: y is '4x', not a finite number");
  EXPECT_INPUT_ERROR(points_in("1,2\n3\n"), "a.csv:2: expected 2 cells in this row, but found 1");
  EXPECT_INPUT_ERROR(points_in("x,y\n0,5,0,25\n"), "a.csv:2: expected 2 cells");
  EXPECT_INPUT_ERROR(points_in("x,y\n,2\n"), "a.csv:2: x is empty");
  EXPECT_INPUT_ERROR(points_in("x,y\n1,2\nx,y\n"), "a.csv:3: x is 'x'");
  EXPECT_INPUT_ERROR(points_in("1,2\n#DIV/0!,4\n"), "a.csv:2: x is '#DIV/0!'");
  EXPECT_INPUT_ERROR(points_in("x,y\n1,nan\n"), "a.csv:2: y is 'nan'");
  EXPECT_INPUT_ERROR(points_in("x,y\n1e999,2\n"), "a.csv:2: x is '1e999'");
}

TEST(Csv, NeverTakesADamagedFirstRowForATitle) {
  for (const char* first : {"O.1,2", "1,", "1 2x", "nan,nan", "inf,2", "a,b", "x,z", "a,b,c"}) {
    EXPECT_INPUT_ERROR(points_in(first + std::string("\n3,4\n")),
                       "a.csv:1: expected a header that names the columns x, y");
  }
}

TEST(Csv, RefusesToGuess) {
  EXPECT_INPUT_ERROR(points_in("1,2,3\n"), "a.csv:1: expected a header");
  EXPECT_INPUT_ERROR(points_in("x,y,X\n1,2,3\n"), "a.csv:1: two columns are named x");
  EXPECT_INPUT_ERROR(points_in("x\ty\n1,234\t2\n"), "decimal commas need semicolons");
  EXPECT_INPUT_ERROR(points_in("0,5;2\n1.234;2\n"), "a.csv:2: decimal points and decimal commas");
}

TEST(Csv, RefusesFilesWithoutRowsOrInUtf16) {
  EXPECT_INPUT_ERROR(points_in(""), "has no rows");
  EXPECT_INPUT_ERROR(points_in("x,y\n"), "has no rows");
  EXPECT_INPUT_ERROR(points_in({"\xFF\xFEx\0,\0y\0", 8}), "is not UTF-8 text");
}

}  // namespace
}  // namespace carom::io
