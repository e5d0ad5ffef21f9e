#include "host/cli/interruption.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>

namespace carom::cli {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM};
/// One request may arrive twice, as `timeout` signals both a process and its group.
constexpr double kSecondsOfAnEcho = 0.5;

std::atomic<int> caught_signal = 0;
std::atomic<double> caught_at = 0;
std::array<void (*)(int), kStopSignals.size()> earlier_handlers;

void end_by(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void note_signal(int number) {
  const double now =
      std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (caught_signal == 0) {
    caught_at = now;
    caught_signal = number;
  } else if (number == SIGINT && now - caught_at > kSecondsOfAnEcho) {
    end_by(number);
  }
}

}  // namespace

Interruption::Interruption() {
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) {
    earlier_handlers.at(i) = std::signal(kStopSignals.at(i), note_signal);
    if (earlier_handlers.at(i) == SIG_IGN) std::signal(kStopSignals.at(i), SIG_IGN);
  }
}

Interruption::~Interruption() {
  for (std::size_t i = 0; i < kStopSignals.size(); ++i)
    std::signal(kStopSignals.at(i), earlier_handlers.at(i));
}

bool Interruption::has_come() { return caught_signal != 0; }

void Interruption::pass_on() {
  if (has_come()) end_by(caught_signal);
}

}  // namespace carom::cli
