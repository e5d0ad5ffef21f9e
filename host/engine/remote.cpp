#include "host/engine/remote.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>

#include "carom/spheres/settings.hpp"
#include "carom/tree/settings.hpp"
#include "host/engine/agenda.hpp"
#include "host/io/archive.hpp"

namespace carom::engine {
namespace {

/// The first two go to a server, and the others come back.
enum class Message : std::uint8_t { kAdvance, kPause, kProgress, kParcels, kFailure };

template <class... Content>
std::string message_of(Message kind, const Content&... content) {
  io::Writer writer;
  writer(kind, content...);
  return std::move(writer.bytes);
}

template <class Archive, class AnyModel>
void transfer_common(Archive& archive, AnyModel& model) {
  archive(model.structure, model.settings, model.lists, model.numbers, model.dynamics, model.bins,
          model.moments, model.bitmap_words, model.bitmap_per_member, model.record_fields);
}

template <class Settings>
void write_if_any(io::Writer& writer, const std::shared_ptr<Settings>& settings) {
  writer(settings != nullptr);
  if (settings) writer(*settings);
}

template <class Settings>
void read_if_any(io::Reader& reader, std::shared_ptr<Settings>& settings) {
  if (reader.next<bool>()) settings = std::make_shared<Settings>(reader.next<Settings>());
}

void write_model(io::Writer& writer, const Task& task) {
  const Model& model = *task.model;
  transfer_common(writer, model);
  write_if_any(writer, model.world);
  write_if_any(writer, model.tree);
  std::visit([&](const auto& words) { writer(model.is_single(), words); }, model.table);
  // Of a list of starts, which may take gigabytes, only those of the task.
  const bool is_listed = model.starts.size() > 1;
  const auto [first, count] = is_listed ? task.members : MemberRange{0, model.starts.size()};
  const std::span starts = std::span(model.starts).subspan(first, count);
  writer(first, std::vector(starts.begin(), starts.end()));
}

Model read_model(io::Reader& reader) {
  Model model;
  transfer_common(reader, model);
  read_if_any(reader, model.world);
  read_if_any(reader, model.tree);
  if (reader.next<bool>()) model.table = std::vector<float>();
  std::visit([&](auto& words) { reader(words); }, model.table);
  const auto first = reader.next<u64>();
  reader(model.starts);
  model.starts.insert(model.starts.begin(), first, {});
  return model;
}

/// Gives the reply.
std::string advance_for(io::Reader& request, Backend& backend, Post& post,
                        const Post::Address& client) try {
  std::deque<Model> models;
  std::deque<Parcel> parcels;
  std::vector<Parcel*> all;
  while (!request.is_at_end()) {
    all.push_back(&parcels.emplace_back(Parcel{{&models.emplace_back(read_model(request))}}));
    transfer(request, parcels.back());
  }
  backend.advance(all,
                  [&, last = std::chrono::steady_clock::now()](u64 members, u64 events) mutable {
                    const auto now = std::chrono::steady_clock::now();
                    if (now - last > std::chrono::milliseconds(20)) {
                      last = now;
                      post.send(client, message_of(Message::kProgress, members, events));
                    }
                    return !post.poll(client);
                  });
  io::Writer reply{message_of(Message::kParcels)};
  for (const Parcel& parcel : parcels) transfer(reply, parcel);
  return std::move(reply.bytes);
} catch (const std::exception& error) {
  return message_of(Message::kFailure, std::string(error.what()));
}

}  // namespace

std::optional<std::string> wait_for(Post& post, const Post::Address& from,
                                    const std::stop_token& stop) {
  constexpr std::chrono::microseconds kLongestNap{2000};
  for (std::chrono::microseconds nap{20}; !stop.stop_requested();
       nap = std::min(2 * nap, kLongestNap)) {
    if (auto message = post.poll(from)) return message;
    std::this_thread::sleep_for(nap);
  }
  return std::nullopt;
}

void RemoteBackend::advance(std::span<Parcel* const> parcels, const Progress& progress) {
  {
    io::Writer request{message_of(Message::kAdvance)};
    for (const Parcel* parcel : parcels) {
      write_model(request, parcel->task);
      transfer(request, *parcel);
    }
    post_.send(server_, request.bytes);
  }
  for (bool is_pausing = false;;) {
    const std::string reply = wait_for(post_, server_).value();
    io::Reader reader(reply);
    const auto kind = reader.next<Message>();
    if (kind == Message::kFailure)
      throw std::runtime_error(
          fmt::format("rank {}: {}", server_.rank, reader.next<std::string>()));
    if (kind == Message::kParcels) {
      for (Parcel* parcel : parcels) transfer(reader, *parcel);
      return;
    }
    const auto members = reader.next<u64>();
    if (is_pausing || !progress || progress(members, reader.next<u64>())) continue;
    is_pausing = true;
    post_.send(server_, message_of(Message::kPause));
  }
}

void serve(Backend& backend, Post& post, const Post::Address& client, const std::stop_token& stop) {
  while (const std::optional<std::string> request = wait_for(post, client, stop)) {
    io::Reader reader(*request);
    // A pause may come after the work has ended.
    if (reader.next<Message>() == Message::kAdvance)
      post.send(client, advance_for(reader, backend, post, client));
  }
}

}  // namespace carom::engine
