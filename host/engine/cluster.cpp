#include "host/engine/cluster.hpp"

#include <fmt/format.h>

#include <thread>

#include "host/engine/remote.hpp"
#include "host/io/archive.hpp"

namespace carom::engine {
namespace {

/// It carries requests, their answers, and the empty message that ends a rank. Back ends have the
/// lines after it.
constexpr int kControlLine = 0;

struct Answer {
  std::string refusal;
  std::vector<std::string> backends, warnings;
};

Backends open_for(const std::string& message, const Neighbours& neighbours, Answer& answer) try {
  io::Reader reader(message);
  if (reader.next<std::string>() != version())
    throw InputError(fmt::format("it runs another version of carom, {}", version()));
  Backends backends = choose_backends(reader.next<Request>(), neighbours, answer.warnings);
  for (const auto& backend : backends) answer.backends.push_back(backend->name());
  return backends;
} catch (const std::exception& error) {
  answer.refusal = error.what();
  return {};
}

}  // namespace

Cluster::~Cluster() {
  for (int rank = 1; rank < ranks_; ++rank) post_.send({rank, kControlLine}, "");
}

Backends Cluster::open(Request request, std::vector<std::string>& warnings) {
  Effort& effort = request.effort;
  effort = {effort.members / ranks_, effort.collisions / ranks_, effort.tests / ranks_};
  io::Writer writer;
  writer(std::string(version()), request);
  for (int rank = 1; rank < ranks_; ++rank) post_.send({rank, kControlLine}, writer.bytes);

  Backends backends = choose_backends(request, neighbours_, warnings);
  for (int rank = 1; rank < ranks_; ++rank) {
    const std::string message = wait_for(post_, {rank, kControlLine}).value();
    Answer answer;
    io::Reader{message}(answer.refusal, answer.backends, answer.warnings);
    const Location where{fmt::format("rank {}", rank)};
    if (!answer.refusal.empty()) throw InputError(where, answer.refusal);
    for (const std::string& warning : answer.warnings)
      warnings.push_back(where.source + ": " + warning);
    int line = kControlLine;
    for (const std::string& name : answer.backends)
      backends.push_back(std::make_unique<RemoteBackend>(post_, Post::Address{rank, ++line}, name));
  }
  return backends;
}

void serve_cluster(Post& post, const Neighbours& neighbours) {
  const Post::Address control{0, kControlLine};
  std::string message = wait_for(post, control).value();
  while (!message.empty()) {
    Answer answer;
    const Backends backends = open_for(message, neighbours, answer);
    std::vector<std::jthread> servers;
    int line = kControlLine;
    for (const auto& backend : backends) {
      servers.emplace_back(
          [&post, &backend, client = Post::Address{0, ++line}](const std::stop_token& stop) {
            serve(*backend, post, client, stop);
          });
    }
    io::Writer writer;
    writer(answer.refusal, answer.backends, answer.warnings);
    post.send(control, writer.bytes);
    message = wait_for(post, control).value();
  }
}

}  // namespace carom::engine
