#include <fmt/format.h>

#include <algorithm>

#include "host/io/suggest.hpp"
#include "host/io/text.hpp"
#include "host/plot/canvas.hpp"
#include "host/plot/scales.hpp"
#include "host/plot/subjects.hpp"
#include "host/report/folder.hpp"
#include "host/scene/description.hpp"

namespace carom {
namespace {

constexpr std::size_t kFrames = 120;
constexpr std::uint64_t kWidthOfAnAnimation = 600;

std::string title_of(const std::string& scene, const std::string& subject) {
  return fmt::format("{}: {}", std::filesystem::path(scene).filename().string(), subject);
}

bool asks_for_a_run(const Options& options) {
  return (options.observe && !options.observe->empty()) || !options.sweeps.empty() ||
         options.section || options.region;
}

Animation scene_in(const Scene& scene, const Options& options, std::size_t frames) {
  const scene::Description description = scene::describe(scene);
  const auto subject = description.world ? drawing::world_in : drawing::particles_in;
  Animation animation = (description.tree ? drawing::tree_in : subject)(scene, options, frames);
  animation.frame = [frame = animation.frame, name = description.name](std::size_t index) {
    Picture picture = frame(index);
    picture.title = title_of(name, picture.title);
    return picture;
  };
  return animation;
}

Picture plot_fresh(const Result& result, const Options& options) {
  if (!result.succeeded())
    throw std::runtime_error(fmt::format("the run failed: {}", fmt::join(result.warnings, "; ")));
  Picture picture = plot(result, options);
  picture.warnings = result.warnings;
  return picture;
}

/// Paths in it begin at its file, if that is still there.
Scene scene_of(const Provenance& run) {
  if (std::filesystem::is_regular_file(run.scene)) {
    if (const Scene scene = Scene::load(run.scene); scene.text() == run.scene_text) return scene;
  }
  return Scene::parse(run.scene_text, run.scene);
}

std::string extension_of(const std::filesystem::path& file) {
  return io::lower_case(file.extension().string());
}

void write(const std::filesystem::path& file, const std::string& bytes) {
  report::Draft draft(file);
  draft.stream() << bytes;
  draft.publish();
}

}  // namespace

Scene drawing::as_in(const Result& result, Scene scene) {
  for (const auto& [name, value] :
       (result.sweep.empty() ? result : result.sweep.front()).provenance.parameters)
    scene.set(name, value);
  return scene;
}

std::vector<Picture> pictures_of(const Result& result, const Options& options) {
  std::vector<Picture> pictures;
  if (result.sweep.empty()) {
    if (options.closed_form) throw InputError({"--closed-form"}, "is for sweeps");
    pictures = drawing::pictures_of_arrays(result);
    std::ranges::move(drawing::pictures_of_sheets(result), std::back_inserter(pictures));
    // Maps say more than curves, and curves more than the spread of the members.
    std::ranges::stable_sort(pictures, std::greater{}, [](const Picture& picture) {
      const Panel& first = picture.panels.front();
      if (first.bar) return first.bar->categories.empty() ? 2 : 3;
      return first.y.label == "members" && picture.name != "far_field" ? 0 : 1;
    });
  } else {
    pictures = drawing::pictures_of_sweep(result, options);
  }
  for (Picture& picture : pictures)
    picture.title =
        title_of(result.provenance.scene, drawing::label_of(picture.name) + picture.title);
  return pictures;
}

Picture plot(const Result& result, const Options& options) {
  std::vector<Picture> pictures = pictures_of(result, options);
  if (options.picture ? options.picture == "scene" : pictures.empty()) {
    const Provenance& run = result.provenance;
    return plot(drawing::as_in(result, scene_of(run)), {.seed = run.seed});
  }
  if (!options.picture) return std::move(pictures.front());
  const auto chosen = std::ranges::find(pictures, *options.picture, &Picture::name);
  if (chosen != pictures.end()) return std::move(*chosen);
  std::vector<std::string> names(pictures.size() + 1, "scene");
  std::ranges::transform(pictures, names.begin(), &Picture::name);
  throw InputError({"--picture"}, fmt::format("there is no picture '{}', but only {}",
                                              *options.picture, io::comma_list(names)));
}

Picture plot(const Scene& scene, const Options& options) {
  const scene::Description description = scene::describe(scene);
  if (options.box) return plot_fresh(portion(scene, options), options);
  if (asks_for_a_run(options)) return plot_fresh(run(scene, options), options);
  const std::string wanted = options.picture.value_or(options.nodes ? "portraits" : "scene");
  if (wanted == "scene") {
    if (options.closed_form) throw InputError({"--closed-form"}, "is for sweeps");
    return scene_in(scene, options, 0).frame(0);
  }
  // The scene's own observers may give it.
  if (wanted != "portraits" || !description.tree) return plot_fresh(run(scene, options), options);
  Picture picture = drawing::portraits_in(scene, options);
  picture.title = title_of(description.name, picture.title);
  return picture;
}

Animation animate(const Scene& scene, const Options& options) {
  if (asks_for_a_run(options) || options.box || options.picture || options.closed_form)
    throw InputError("an animation shows the scene itself; draw results to .png or .svg");
  return scene_in(scene, options, options.frames.value_or(kFrames));
}

void save(const Picture& picture, const std::filesystem::path& file,
          std::optional<std::uint64_t> width) {
  const int pixels = width ? static_cast<int>(*width) : drawing::pixels_of(picture);
  if (extension_of(file) == ".png") {
    write(file, drawing::as_png(drawing::as_bitmap(picture, pixels)));
  } else if (extension_of(file) == ".svg") {
    write(file, drawing::as_svg(picture, pixels));
  } else {
    throw InputError({file.string()}, "a picture's name must end in .png or .svg");
  }
}

void save(const Animation& animation, const std::filesystem::path& file,
          std::optional<std::uint64_t> width) {
  if (extension_of(file) != ".gif")
    throw InputError({file.string()}, "an animation's name must end in .gif");
  write(file, drawing::as_gif(animation, static_cast<int>(width.value_or(kWidthOfAnAnimation))));
}

}  // namespace carom
