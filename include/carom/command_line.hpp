#pragma once

namespace carom {

/// The whole `carom` program, for one that adds obstacles of its own. Returns the exit status.
int command_line(int argc, const char* const* argv);

}  // namespace carom
