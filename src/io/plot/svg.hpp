// A drawing. Coordinates are pixels from the top left.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace mdsdf::plot {

struct Rect {
  double x = 0, y = 0, width = 0, height = 0;

  double right() const { return x + width; }
  double bottom() const { return y + height; }
};

inline constexpr std::string_view kInk = "#1f2933", kFaintInk = "#616e7c", kRule = "#e4e7eb";

/// Colours that colour-blind readers can tell apart too (after Okabe and Ito), in turn.
std::string_view seriesColour(size_t index);

/// About how wide `Svg::text` draws this.
double textWidth(std::string_view text);

class Svg {
 public:
  enum class Anchor { Start, Middle, End };

  Svg(double width, double height);

  /// `more` holds further attributes, and `tip` is shown under the pointer.
  void rect(const Rect& rect, std::string_view fill, std::string_view more = {}, std::string_view tip = {});
  void outline(const Rect& rect, std::string_view colour, std::string_view more = {});
  /// `steps` is SVG's path data.
  void path(std::string_view steps, std::string_view colour, std::string_view more = {});
  void line(double x1, double y1, double x2, double y2, std::string_view colour, std::string_view more = {});
  void dot(double x, double y, double radius, std::string_view colour, std::string_view tip = {});
  /// `y` is the middle of the line.
  void text(double x, double y, std::string_view text, Anchor anchor = Anchor::Start, std::string_view colour = kInk,
            std::string_view more = {});
  /// Stretches a picture over `rect`, with sharp pixels.
  void image(const Rect& rect, std::string_view url);
  /// What is drawn until `endClip` shows only within `rect`.
  void clip(const Rect& rect);
  void endClip() { text_ += "</svg>\n"; }

  std::string finish() && { return std::move(text_) + "</svg>\n"; }

 private:
  void close(std::string_view element, std::string_view tip);

  std::string text_;
};

}  // namespace mdsdf::plot
