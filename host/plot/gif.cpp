#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "host/plot/canvas.hpp"

namespace carom::drawing {
namespace {

constexpr int kHundredthsOfAFrame = 4;
/// It stands for a pixel that is as in the frame before.
constexpr GifByteType kUnchanged = 255;

/// The colours of a whole animation, so that none flickers.
class Palette {
 public:
  /// It begins with the commonest colour, and adds the one that is most missed, again and again.
  explicit Palette(std::span<const Bitmap> samples) {
    std::vector<double> weights(kCells);
    std::vector<GifColorType> seen(kCells);
    for (std::size_t cell = 0; cell < kCells; ++cell)
      seen[cell] = colour_of(static_cast<std::uint32_t>((cell >> 10) << 19 |
                                                        (cell >> 5 & 31) << 11 | (cell & 31) << 3));
    for (const Bitmap& bitmap : samples) {
      for (const std::uint32_t pixel : bitmap.pixels) {
        weights[cell_of(pixel)] += 1;
        // The lightest of a cell stands for it, which keeps the paper white.
        GifColorType& own = seen[cell_of(pixel)];
        if (distance(colour_of(pixel), {}) > distance(own, {})) own = colour_of(pixel);
      }
    }
    std::vector<double> missed = weights;
    std::vector<int> distances(kCells, 1 << 30);
    for (GifByteType index = 0; index < kUnchanged; ++index) {
      colours_.at(index) =
          seen[static_cast<std::size_t>(std::ranges::max_element(missed) - missed.begin())];
      for (std::size_t cell = 0; cell < kCells; ++cell) {
        const int own = distance(seen[cell], colours_.at(index));
        if (own >= distances[cell]) continue;
        distances[cell] = own;
        nearest_[cell] = index;
        missed[cell] = std::sqrt(weights[cell]) * own;
      }
    }
  }

  GifByteType index_of(std::uint32_t pixel) const { return nearest_[cell_of(pixel)]; }
  ColorMapObject map() { return {static_cast<int>(colours_.size()), 8, false, colours_.data()}; }

 private:
  static constexpr std::size_t kCells = 1 << 15;

  static std::size_t cell_of(std::uint32_t pixel) {
    return (pixel >> 19 & 31) << 10 | (pixel >> 11 & 31) << 5 | (pixel >> 3 & 31);
  }
  static GifColorType colour_of(std::uint32_t pixel) {
    return {static_cast<GifByteType>(pixel >> 16), static_cast<GifByteType>(pixel >> 8),
            static_cast<GifByteType>(pixel)};
  }
  static int distance(const GifColorType& a, const GifColorType& b) {
    const std::array apart{a.Red - b.Red, a.Green - b.Green, a.Blue - b.Blue};
    return std::inner_product(apart.begin(), apart.end(), apart.begin(), 0);
  }

  std::array<GifColorType, 256> colours_{};
  std::vector<GifByteType> nearest_ = std::vector<GifByteType>(kCells);
};

void check(int status) {
  if (status != GIF_OK) throw std::runtime_error("cannot encode the GIF");
}

void put_endless_loop(GifFileType* gif) {
  constexpr std::string_view kApplication = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  check(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(gif, kApplication.size(), kApplication.data()));
  check(EGifPutExtensionBlock(gif, kForEver.size(), kForEver.data()));
  check(EGifPutExtensionTrailer(gif));
}

/// `shown` has the indices of the frame before.
void put_frame(GifFileType* gif, const Bitmap& bitmap, const Palette& palette,
               std::vector<GifByteType>& shown) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, kHundredthsOfAFrame, kUnchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  check(EGifPutImageDesc(gif, 0, 0, bitmap.width, bitmap.height, false, nullptr));
  std::vector<GifByteType> changes(shown.size());
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const GifByteType index = palette.index_of(bitmap.pixels.at(i));
    changes[i] = std::exchange(shown[i], index) == index ? kUnchanged : index;
  }
  check(EGifPutLine(gif, changes.data(), static_cast<int>(changes.size())));
}

}  // namespace

std::string as_gif(const Animation& animation, int width) {
  const auto bitmap_at = [&](std::size_t frame) {
    return as_bitmap(animation.frame(frame), width);
  };
  const std::array samples{bitmap_at(0), bitmap_at(animation.frames / 4),
                           bitmap_at(animation.frames / 2), bitmap_at(animation.frames - 1)};
  Palette palette(samples);

  std::string bytes;
  const auto write = [](GifFileType* to, const GifByteType* data, int size) {
    static_cast<std::string*>(to->UserData)
        ->append(reinterpret_cast<const char*>(data), static_cast<std::size_t>(size));
    return size;
  };
  const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, write, nullptr));
  check(gif ? GIF_OK : GIF_ERROR);
  EGifSetGifVersion(gif.get(), true);
  const ColorMapObject colours = palette.map();
  check(EGifPutScreenDesc(gif.get(), width, samples.front().height, 8, 0, &colours));
  put_endless_loop(gif.get());
  std::vector<GifByteType> shown(samples.front().pixels.size(), kUnchanged);
  for (std::size_t frame = 0; frame < animation.frames; ++frame)
    put_frame(gif.get(), bitmap_at(frame), palette, shown);
  gif.reset();
  return bytes;
}

}  // namespace carom::drawing
