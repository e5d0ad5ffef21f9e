#include <fmt/format.h>

#include "host/plot/canvas.hpp"
#include "host/plot/colours.hpp"
#include "host/plot/markup.hpp"

namespace carom::drawing {
namespace {

class SvgCanvas final : public Canvas {
 public:
  SvgCanvas(const Picture& picture, int width) : size_(size_of(picture)), scale_(width / size_.x) {
    add(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
        R"(width="{0:.2f}pt" height="{1:.2f}pt" viewBox="0 0 {0:.2f} {1:.2f}" )"
        R"(font-family="DejaVu Sans, Verdana, sans-serif" stroke-linecap="round" )"
        R"(stroke-linejoin="round"><title>{2}</title><rect width="100%" height="100%" fill="#fff"/>)",
        size_.x, size_.y, escaped(picture.title));
  }

  std::string finish() && { return std::move(text_) + "</svg>\n"; }

  double pixels_per_point() const override { return scale_; }

  void line(std::span<const Place> places, const Pen& pen) override {
    std::string path;
    for_each_place(places, [&](const Place& place, bool begins) {
      fmt::format_to(std::back_inserter(path), "{}{:.2f} {:.2f}", begins ? 'M' : 'L', place.x,
                     place.y);
    });
    add(R"(<path d="{}" fill="none" {} stroke-width="{:.3g}"{}/>)", path,
        paint("stroke", pen.colour), pen.width, pen.is_dashed ? R"( stroke-dasharray="4 3")" : "");
  }

  void disc(const Place& center, double radius, const Colour& colour) override {
    add(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.4g}" {}/>)", center.x, center.y, radius,
        paint("fill", colour));
  }

  void text(const std::string& words, const Place& place, const Lettering& lettering) override {
    const char* before_the_end = lettering.anchor == 0 ? "start" : "middle";
    add(R"svg(<text transform="translate({:.2f} {:.2f}){}" y="{:.2f}" font-size="{:.3g}" )svg"
        R"(text-anchor="{}" {}>{}</text>)",
        place.x, place.y, lettering.runs_upwards ? " rotate(-90)" : "",
        kHalfALetter * lettering.size, lettering.size,
        lettering.anchor == 1 ? "end" : before_the_end, paint("fill", kInk), escaped(words));
  }

  void image(const Rectangle& area, const Bitmap& bitmap) override {
    add(R"(<image {} preserveAspectRatio="none" xlink:href="{}"/>)", bounds(area),
        data_url(as_png(bitmap)));
  }

  void begin_clipping(const Rectangle& area) override {
    add(R"svg(<clipPath id="panel{0}"><rect {1}/></clipPath><g clip-path="url(#panel{0})">)svg",
        ++clips_, bounds(area));
  }
  void end_clipping() override { add("</g>"); }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  static std::string paint(std::string_view part, const Colour& colour) {
    const std::string solid = fmt::format(R"({}="#{:06x}")", part, packed(colour));
    return colour.alpha == 1 ? solid
                             : fmt::format(R"({} {}-opacity="{:.2g}")", solid, part, colour.alpha);
  }

  static std::string bounds(const Rectangle& area) {
    return fmt::format(R"(x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", area.corner.x,
                       area.corner.y, area.size.x, area.size.y);
  }

  Place size_;
  double scale_;
  std::string text_;
  int clips_ = 0;
};

}  // namespace

std::string as_svg(const Picture& picture, int width) {
  SvgCanvas canvas(picture, width);
  draw(picture, canvas);
  return std::move(canvas).finish();
}

}  // namespace carom::drawing
