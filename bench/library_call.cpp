#include <carom/carom.hpp>
#include <chrono>
#include <print>

// library_call run|portion SCENE [NAME VALUE]...
// Prints the seconds that a C++ program spends on loading the scene and on the command.

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto began = std::chrono::steady_clock::now();
  carom::Options options;
  for (std::size_t i = 2; i < words.size(); i += 2)
    options.set(words[i], words.at(i + 1), {words[i]});
  const auto command = words.at(0) == "run" ? carom::run : carom::portion;
  const carom::Result result = command(carom::Scene::load(words.at(1)), options);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
  std::println("{} {}", elapsed.count(), result.digest);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
