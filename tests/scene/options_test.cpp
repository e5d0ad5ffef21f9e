#include "carom/options.hpp"

#include <gtest/gtest.h>

#include "tests/support/expect_error.hpp"

namespace carom {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::Optional;
using testing::VariantWith;

Options with(std::string_view name, std::string_view text, Options options = {}) {
  options.set(name, text, {"--option"});
  return options;
}

TEST(Options, ReadCountsExactly) {
  EXPECT_EQ(with("members", "2.5e6").members, 2'500'000);
  EXPECT_EQ(with("collisions", "999999999999999").collisions, 999'999'999'999'999);
  EXPECT_EQ(with("member", "0").member, 0);
  EXPECT_EQ(with("threads", "1024").threads, 1024);
  EXPECT_EQ(with("chunk", "1e15").chunk, 1'000'000'000'000'000);
  EXPECT_EQ(with("seed", "18446744073709551615").seed, 18'446'744'073'709'551'615U);
  EXPECT_EQ(with("seed", "9007199254740993").seed, 9'007'199'254'740'993U);
}

TEST(Options, RefuseOtherCounts) {
  for (const char* text : {"", "0", "-1", "1.5", "1e-1", "1000000000000001", "nan", "1k", "1,000"})
    EXPECT_INPUT_ERROR(with("members", text), "--option: members must be a whole number from 1");
  EXPECT_INPUT_ERROR(with("seed", "18446744073709551616"), "seed must be a whole number");
  EXPECT_INPUT_ERROR(with("threads", "1025"), "from 1 to 1024, not '1025'");
}

TEST(Options, ReadPositiveNumbers) {
  EXPECT_EQ(with("time", "1e-3").time, 1e-3);
  EXPECT_EQ(with("box", ".01").box, 0.01);
  EXPECT_EQ(with("every", "2").every, 2);
  for (const char* text : {"0", "-1", "inf", "nan", "1s"})
    EXPECT_INPUT_ERROR(with("time", text), "time must be a finite number above 0");
}

TEST(Options, ReadOneStart) {
  EXPECT_THAT(with("start", "-0.1, 0.2,1,-1e-3").starts,
              Optional(VariantWith<SingleStart>(
                  FieldsAre(ElementsAre(-0.1, 0.2, 1, -1e-3), FieldsAre("--option", 0)))));
  for (const char* text : {"1,2,3", "1,2,3,4,5", "1,2,,4", "1,2,3,nan"})
    EXPECT_INPUT_ERROR(with("start", text), "start must be four finite numbers");
}

TEST(Options, ReadManyStarts) {
  EXPECT_THAT(with("starts", "uniform").starts, Optional(VariantWith<UniformStarts>(testing::_)));
  EXPECT_THAT(with("starts", "boundary").starts, Optional(VariantWith<BoundaryStarts>(testing::_)));
  EXPECT_THAT(with("starts", "grid:30x20").starts,
              Optional(VariantWith<GridStarts>(FieldsAre(FieldsAre(30, 20)))));
  EXPECT_THAT(with("starts", "a.csv").starts,
              Optional(VariantWith<FileStarts>(FieldsAre("a.csv"))));
  for (const char* text : {"", "grid:", "grid:0x4", "grid:4e9x4e9"})
    EXPECT_INPUT_ERROR(with("starts", text), "grid:WxH");
}

TEST(Options, RefuseBothKindsOfStart) {
  EXPECT_INPUT_ERROR(with("starts", "uniform", with("start", "0,0,1,0")), "not both");
  EXPECT_INPUT_ERROR(with("start", "0,0,1,0", with("starts", "uniform")), "not both");
}

TEST(Options, ReadBins) {
  EXPECT_THAT(with("bins", "64x32").bins, Optional(FieldsAre(64, 32)));
  EXPECT_THAT(with("bins", "4096").bins, Optional(FieldsAre(4096, 4096)));
  for (const char* text : {"4097", "0", "8x", "2x2x2"})
    EXPECT_INPUT_ERROR(with("bins", text), "bins must be WxH or N");
}

TEST(Options, AddObservers) {
  EXPECT_THAT(with("observe", "escape, density", with("observe", "boundary-map")).observe,
              Optional(ElementsAre(Observer::kBoundaryMap, Observer::kDensity, Observer::kEscape)));
  EXPECT_INPUT_ERROR(with("observe", "lyapounov"), "did you mean 'lyapunov'?");
}

TEST(Options, ReadAndGiveNames) {
  EXPECT_EQ(with("precision", "f32").precision, Precision::kF32);
  EXPECT_EQ(with("device", "gpu").device, Device::kGpu);
  EXPECT_EQ(with("isa", "avx2").isa, Isa::kAvx2);
  EXPECT_EQ(name_of(Precision::kF64), "f64");
  EXPECT_EQ(name_of(Isa::kAvx512), "avx512");
  EXPECT_EQ(name_of(Observer::kFlightTimes), "flight-times");
  EXPECT_INPUT_ERROR(with("precision", "double"), "the choices are f64, f32");
  EXPECT_INPUT_ERROR(with("colisions", "1"), "did you mean 'collisions'?");
}

}  // namespace
}  // namespace carom
