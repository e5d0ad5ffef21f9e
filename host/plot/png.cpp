#include <cairo-ft.h>
#include <cairo.h>

#include <array>
#include <memory>
#include <numbers>
#include <stdexcept>

#include "host/plot/canvas.hpp"
#include "host/plot/colours.hpp"

// The program carries its font, so that it draws alike on a machine that has none.
asm(".pushsection .rodata\ncarom_font:\n.incbin \"" CAROM_FONT "\"\ncarom_font_end:\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const FT_Byte carom_font[], carom_font_end[];

namespace carom::drawing {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cannot draw: ") + cairo_status_to_string(status));
}

cairo_font_face_t* font() {
  static cairo_font_face_t* const face = [] {
    FT_Library library = nullptr;
    FT_Face outlines = nullptr;
    if (FT_Init_FreeType(&library) != 0 ||
        FT_New_Memory_Face(library, carom_font, carom_font_end - carom_font, 0, &outlines) != 0)
      throw std::runtime_error("cannot draw: the font does not load");
    return cairo_ft_font_face_create_for_ft_face(outlines, FT_LOAD_NO_HINTING);
  }();
  return face;
}

/// It draws on the bitmap's own pixels.
Surface surface_of(const Bitmap& bitmap) {
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<std::uint32_t*>(bitmap.pixels.data()));
  return {cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_RGB24, bitmap.width,
                                              bitmap.height, 4 * bitmap.width),
          cairo_surface_destroy};
}

class CairoCanvas final : public Canvas {
 public:
  CairoCanvas(Bitmap& bitmap, double scale)
      : owner_(cairo_create(surface_of(bitmap).get()), cairo_destroy), scale_(scale) {
    cairo_scale(cairo_, scale, scale);
    cairo_set_font_face(cairo_, font());
    cairo_set_line_cap(cairo_, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
  }

  void finish() const { check(cairo_status(cairo_)); }

  double pixels_per_point() const override { return scale_; }

  void line(std::span<const Place> places, const Pen& pen) override {
    // A stroke's cost grows faster than its length.
    constexpr int kLongestStroke = 200;
    constexpr std::array<double, 2> kDashes{4, 3};
    use(pen.colour);
    cairo_set_line_width(cairo_, pen.width);
    cairo_set_dash(cairo_, kDashes.data(), pen.is_dashed ? kDashes.size() : 0, 0);
    int length = 0;
    for_each_place(places, [&](const Place& place, bool begins) {
      (begins ? cairo_move_to : cairo_line_to)(cairo_, place.x, place.y);
      if (++length % kLongestStroke != 0 || pen.is_dashed) return;
      cairo_stroke(cairo_);
      cairo_move_to(cairo_, place.x, place.y);
    });
    cairo_stroke(cairo_);
  }

  void disc(const Place& center, double radius, const Colour& colour) override {
    use(colour);
    cairo_arc(cairo_, center.x, center.y, radius, 0, 2 * std::numbers::pi);
    cairo_fill(cairo_);
  }

  void text(const std::string& words, const Place& place, const Lettering& lettering) override {
    cairo_save(cairo_);
    use(kInk);
    cairo_translate(cairo_, place.x, place.y);
    if (lettering.runs_upwards) cairo_rotate(cairo_, -std::numbers::pi / 2);
    cairo_set_font_size(cairo_, lettering.size);
    cairo_text_extents_t extents{};
    cairo_text_extents(cairo_, words.c_str(), &extents);
    cairo_move_to(cairo_, -lettering.anchor * extents.x_advance, kHalfALetter * lettering.size);
    cairo_text_path(cairo_, words.c_str());
    cairo_fill(cairo_);
    cairo_restore(cairo_);
  }

  void image(const Rectangle& area, const Bitmap& bitmap) override {
    begin_clipping(area);
    cairo_translate(cairo_, area.corner.x, area.corner.y);
    cairo_scale(cairo_, area.size.x / bitmap.width, area.size.y / bitmap.height);
    cairo_set_source_surface(cairo_, surface_of(bitmap).get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo_), CAIRO_FILTER_NEAREST);
    cairo_pattern_set_extend(cairo_get_source(cairo_), CAIRO_EXTEND_PAD);
    cairo_paint(cairo_);
    end_clipping();
  }

  /// To whole pixels, which is many times faster.
  void begin_clipping(const Rectangle& area) override {
    const auto snapped = [&](double points) { return std::round(points * scale_) / scale_; };
    cairo_save(cairo_);
    cairo_rectangle(cairo_, snapped(area.corner.x), snapped(area.corner.y), snapped(area.size.x),
                    snapped(area.size.y));
    cairo_clip(cairo_);
  }
  void end_clipping() override { cairo_restore(cairo_); }

 private:
  void use(const Colour& colour) {
    cairo_set_source_rgba(cairo_, colour.red, colour.green, colour.blue, colour.alpha);
  }

  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> owner_;
  cairo_t* cairo_ = owner_.get();
  double scale_;
};

}  // namespace

Bitmap as_bitmap(const Picture& picture, int width) {
  const Place size = size_of(picture);
  Bitmap bitmap{width, static_cast<int>(std::ceil(width * size.y / size.x))};
  bitmap.pixels.assign(static_cast<std::size_t>(bitmap.height) * static_cast<std::size_t>(width),
                       packed(kPaper));
  CairoCanvas canvas(bitmap, width / size.x);
  draw(picture, canvas);
  canvas.finish();
  return bitmap;
}

std::string as_png(const Bitmap& bitmap) {
  std::string bytes;
  check(cairo_surface_write_to_png_stream(
      surface_of(bitmap).get(),
      [](void* to, const unsigned char* data, unsigned size) {
        static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(data), size);
        return CAIRO_STATUS_SUCCESS;
      },
      &bytes));
  return bytes;
}

}  // namespace carom::drawing
