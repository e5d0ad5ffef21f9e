#include "host/scene/run_table.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>

#include "host/io/choice.hpp"

namespace carom::scene {
namespace {

using Spelling = std::string (*)(const Value& value, const Parameters& parameters);

bool is_text_of(const Value& value, std::string_view characters) {
  return value.is<std::string>() && value.text().find_first_not_of(characters) == std::string::npos;
}

std::string word(const Value& value, const Parameters& /*parameters*/) { return value.text(); }

std::string number(const Value& value, const Parameters& parameters) {
  // Whole numbers stay out of doubles, which cannot hold every seed.
  if (value.is<std::int64_t>()) return std::to_string(std::get<std::int64_t>(value.content));
  if (is_text_of(value, "0123456789")) return value.text();
  return fmt::format("{}", parameters.number(value));
}

std::string joined(const Value& list, char separator, Spelling spell,
                   const Parameters& parameters) {
  std::string text;
  for (const Value& element : list.list("a list or a string"))
    text.append(text.empty() ? 0 : 1, separator).append(spell(element, parameters));
  return text;
}

template <Spelling Element>
std::string comma_list(const Value& value, const Parameters& parameters) {
  return value.is<std::string>() ? value.text() : joined(value, ',', Element, parameters);
}

std::string grid_size(const Value& value, const Parameters& parameters) {
  if (value.is<Value::List>()) return joined(value, 'x', number, parameters);
  const bool is_spelt_out = is_text_of(value, "0123456789x") && !value.text().starts_with('x');
  return is_spelt_out ? value.text() : number(value, parameters);
}

constexpr auto kSpellings = std::to_array<io::Choice<Spelling>>({
    {"members", number},
    {"collisions", number},
    {"time", number},
    {"steps", number},
    {"start", comma_list<number>},
    {"starts", word},
    {"seed", number},
    {"precision", word},
    {"observe", comma_list<word>},

    {"bins", grid_size},
    {"section", comma_list<number>},
    {"region", word},
    {"nodes", comma_list<word>},
    {"window", word},
    {"tolerance", number},
    {"box", number},
    {"every", number},
    {"device", word},
    {"threads", number},
});

}  // namespace

Options read_run_table(const Value& table, const Context& context) {
  Options options;
  for (const Value& entry : table.entries()) {
    const Spelling spell = io::choose("key", entry.key, kSpellings, entry.where);
    options.set(entry.key, spell(entry, context.parameters), entry.where);
  }
  if (auto* file = options.starts ? std::get_if<FileStarts>(&*options.starts) : nullptr)
    file->path = context.folder / file->path;
  return options;
}

}  // namespace carom::scene
