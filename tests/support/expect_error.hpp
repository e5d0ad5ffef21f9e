#pragma once

#include <gmock/gmock.h>

#include <string>

#include "carom/error.hpp"

/// Expects the statement to throw an InputError whose message contains `part`.
#define EXPECT_INPUT_ERROR(statement, part) \
  EXPECT_THAT([&] { statement; },           \
              testing::ThrowsMessage<carom::InputError>(testing::HasSubstr(std::string(part))))
