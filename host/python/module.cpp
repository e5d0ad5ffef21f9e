#include <atomic>
#include <sstream>

#include "carom/carom.hpp"
#include "carom/picture.hpp"
#include "host/cli/bench.hpp"
#include "host/cli/commands.hpp"
#include "host/plot/page.hpp"
#include "host/python/bindings.hpp"
#include "host/report/csv.hpp"
#include "host/report/json.hpp"

namespace carom::python {
namespace {

using Starts = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// One call of a command. It runs on one thread, while another may watch it or stop it.
class Call {
 public:
  Call() {
    options_.on_progress = [this](double share, std::uint64_t /*events*/) {
      share_ = share;
      throw_if_stopped();
    };
  }

  void set(const std::string& name, const std::string& text) { options_.set(name, text, {name}); }
  void set_starts(const Starts& starts) {
    if (options_.starts) throw InputError("give either start or starts, not both");
    starts_ = starts;
    options_.starts = ArrayStarts{{starts.data(), starts.size()}, starts.shape(1)};
  }

  void resume() { options_.resume = true; }

  double share() const { return share_; }
  void stop() { is_stopped_ = true; }

  template <Result (*kCommand)(const Scene&, const Options&)>
  Result summarise(const Scene& scene, const std::optional<std::string>& out) {
    std::optional<report::Folder> folder;
    Options options = options_;
    if (out) {
      options.on_start = [&](const Provenance& run) { folder.emplace(*out, run); };
      options.checkpoints = std::filesystem::path(*out) / report::kCheckpoints;
    }
    Result result = kCommand(scene, options);
    if (folder) drawing::save_with_report(*folder, result, scene, options_);
    return result;
  }

  nb::tuple trace(const Scene& scene) {
    Provenance traced;
    std::vector<double> numbers;
    std::map<int, std::string> names;
    Options options = options_;
    options.on_start = [&](const Provenance& run) { traced = run; };
    Result result;
    {
      const nb::gil_scoped_release released;
      result = carom::trace(scene, options, [&](const TraceRow& row) {
        throw_if_stopped();
        report::append_cells(numbers, traced, row);
        if (traced.is_tree) names.try_emplace(row.body, row.node);
      });
    }
    const std::vector<std::string> columns = report::trace_columns(traced);
    const std::vector shape{numbers.size() / columns.size(), columns.size()};
    return nb::make_tuple(std::move(result), columns, adopt(std::move(numbers), shape), names);
  }

  template <class Subject>
  Picture plot(const Subject& subject) const {
    return carom::plot(subject, options_);
  }

  void animate(const Scene& scene, const std::string& file) const {
    const Animation animation = carom::animate(scene, options_);
    const auto frame = [&](std::size_t index) {
      throw_if_stopped();
      return animation.frame(index);
    };
    save(Animation{animation.frames, frame}, file, options_.width);
  }

  std::string bench(const std::string& word) const {
    std::ostringstream json;
    cli::bench(word, options_, true, json);
    return json.str();
  }

 private:
  void throw_if_stopped() const {
    if (is_stopped_) throw std::runtime_error("stopped");
  }

  Options options_;
  Starts starts_;
  std::atomic<double> share_ = 0;
  std::atomic<bool> is_stopped_ = false;
};

void bind_calls(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  const auto summary = [&](nb::class_<Call>& call, const char* name, auto method) {
    call.def(name, method, nb::arg(), nb::arg().none(), released);
  };
  nb::class_<Call> call(module, "Call");
  call.def(nb::init())
      .def("set", &Call::set)
      .def("set_starts", &Call::set_starts)
      .def("resume", &Call::resume)
      .def("share", &Call::share)
      .def("stop", &Call::stop)
      .def("trace", &Call::trace)
      .def("plot", &Call::plot<Scene>, released)
      .def("plot", &Call::plot<Result>, released)
      .def("animate", &Call::animate, released)
      .def("bench", &Call::bench, released);
  summary(call, "run", &Call::summarise<run>);
  summary(call, "portion", &Call::summarise<portion>);
  summary(call, "validate", &Call::summarise<validate>);
  summary(call, "optimize", &Call::summarise<optimize>);
}

void bind_scenes(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  nb::class_<Scene>(module, "Scene")
      .def(nb::init<const Scene&>())
      .def_static("load", &Scene::load, released)
      .def_static("parse", &Scene::parse, released)
      .def("set", nb::overload_cast<const std::string&, double>(&Scene::set))
      .def("set", nb::overload_cast<const std::string&, const std::string&>(&Scene::set))
      .def("text", &Scene::text);
  module.def("scenes", [] {
    std::map<std::string, std::string> summaries;
    for (const BuiltinScene& scene : builtin_scenes()) summaries.emplace(scene.name, scene.summary);
    return summaries;
  });
}

nb::object devices_found() {
  const Devices found = devices();
  std::vector<std::string> isas;
  isas.reserve(found.isas.size());
  for (const Isa isa : found.isas) isas.emplace_back(name_of(isa));
  return record("Devices", found.threads, isas, found.gpus, found.why_no_gpu);
}

/// A message may quote a file that is not UTF-8.
void translate(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(static_cast<PyObject*>(type), report::as_valid_utf8(error.what()).c_str());
  }
}

}  // namespace
}  // namespace carom::python

NB_MODULE(_core, module) {
  using namespace carom::python;  // NOLINT(google-build-using-namespace)
  nb::register_exception_translator(
      translate,
      nb::object(nb::module_::import_("carom.errors").attr("InputError")).release().ptr());
  module.attr("version") = std::string(carom::version());
  module.def("devices", devices_found);
  module.def("options_of",
             [](const std::string& command) { return carom::cli::options_of(command); });
  bind_arrays(module);
  bind_scenes(module);
  bind_results(module);
  bind_pictures(module);
  bind_calls(module);
}
