#include "carom/picture.hpp"
#include "host/plot/canvas.hpp"
#include "host/python/bindings.hpp"

namespace carom::python {
namespace {

nb::object record_of(const Scale& scale) {
  return record("Scale", scale.label, scale.low, scale.high, scale.is_logarithmic);
}

nb::object view_of(const std::vector<Colour>& colours, nb::handle owner) {
  return view(reinterpret_cast<const double*>(colours.data()), {colours.size(), 4}, owner);
}

nb::object record_of(const Layer& layer, nb::handle owner) {
  constexpr std::array kKinds{"line", "dots", "discs"};
  return record("Layer", kKinds.at(static_cast<std::size_t>(layer.kind)), view(layer.x, owner),
                view(layer.y, owner), view_of(layer.colours, owner), layer.width, layer.label,
                view(layer.spans, owner), layer.is_dashed);
}

nb::object record_of(const Panel& panel, nb::handle owner) {
  nb::object bar = nb::none();
  if (panel.bar)
    bar = record("ColourBar", record_of(panel.bar->scale), view_of(panel.bar->colours, owner),
                 panel.bar->categories);
  nb::object raster = nb::none();
  if (panel.raster) {
    const auto& [x, y, values] = *panel.raster;
    raster = record("Raster", view(x, owner), view(y, owner),
                    view(values.data(), {y.size() - 1, x.size() - 1}, owner));
  }
  nb::list layers;
  for (const Layer& layer : panel.layers)
    if (!layer.x.empty()) layers.append(record_of(layer, owner));
  return record("Panel", record_of(panel.x), record_of(panel.y), panel.is_to_scale, panel.has_axes,
                bar, raster, layers);
}

nb::list panels_of(const Picture& picture) {
  nb::list panels;
  for (const Panel& panel : picture.panels) panels.append(record_of(panel, nb::find(picture)));
  return panels;
}

}  // namespace

void bind_pictures(nb::module_& module) {
  using Width = std::optional<std::uint64_t>;
  nb::class_<Picture>(module, "Picture")
      .def_ro("name", &Picture::name)
      .def_ro("title", &Picture::title)
      .def_ro("warnings", &Picture::warnings)
      .def("panels", panels_of)
      .def("png",
           [](const Picture& picture) {
             const std::string png =
                 drawing::as_png(drawing::as_bitmap(picture, drawing::pixels_of(picture) * 2 / 3));
             return nb::bytes(png.data(), png.size());
           })
      .def(
          "save",
          [](const Picture& picture, const std::string& file, Width width) {
            save(picture, file, width);
          },
          nb::arg(), nb::arg().none(), nb::call_guard<nb::gil_scoped_release>());
  module.def("pictures_of", [](const Result& result) { return pictures_of(result); });
}

}  // namespace carom::python
