#include "io/plot/svg.hpp"

#include "io/plot/markup.hpp"

namespace mdsdf::plot {
namespace {

std::string place(const Rect& rect) {
  return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", rect.x, rect.y, rect.width,
                     rect.height);
}

}  // namespace

std::string_view seriesColour(size_t index) {
  constexpr std::array<std::string_view, 8> kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#e69f00", "#56b4e9", "#7b6fb0", "#52606d"};
  return kColours[index % kColours.size()];
}

double textWidth(std::string_view text) {
  return 6.8 * std::count_if(text.begin(), text.end(), [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

Svg::Svg(double width, double height)
    : text_(fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
                        R"(viewBox="0 0 {0:.0f} {1:.0f}" font-family="Helvetica, Arial, sans-serif" font-size="12">)",
                        width, height)) {
  rect({0, 0, width, height}, "white");
}

void Svg::close(std::string_view element, std::string_view tip) {
  text_ += tip.empty() ? "/>\n" : fmt::format("><title>{}</title></{}>\n", escaped(tip), element);
}

void Svg::rect(const Rect& rect, std::string_view fill, std::string_view more, std::string_view tip) {
  text_ += fmt::format(R"(<rect {} fill="{}" {})", place(rect), fill, more);
  close("rect", tip);
}

void Svg::outline(const Rect& rect, std::string_view colour, std::string_view more) {
  this->rect(rect, "none", fmt::format(R"(stroke="{}" {})", colour, more));
}

void Svg::path(std::string_view steps, std::string_view colour, std::string_view more) {
  text_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" {}/>\n", steps, colour, more);
}

void Svg::line(double x1, double y1, double x2, double y2, std::string_view colour, std::string_view more) {
  path(fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x1, y1, x2, y2), colour, more);
}

void Svg::dot(double x, double y, double radius, std::string_view colour, std::string_view tip) {
  text_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}")", x, y, radius, colour);
  close("circle", tip);
}

void Svg::text(double x, double y, std::string_view text, Anchor anchor, std::string_view colour,
               std::string_view more) {
  constexpr std::array kAnchors{"start", "middle", "end"};
  if (text.empty()) return;
  text_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" dy=\".35em\" text-anchor=\"{}\" fill=\"{}\" {}>{}</text>\n", x,
                       y, kAnchors[static_cast<size_t>(anchor)], colour, more, escaped(text));
}

void Svg::image(const Rect& rect, std::string_view url) {
  text_ += fmt::format("<image {} preserveAspectRatio=\"none\" style=\"image-rendering:pixelated\" href=\"{}\"/>\n",
                       place(rect), url);
}

// A nested drawing clips without an id, which would have to be unique in a page of several drawings.
void Svg::clip(const Rect& rect) {
  text_ += fmt::format("<svg {} viewBox=\"{:.1f} {:.1f} {:.1f} {:.1f}\">\n", place(rect), rect.x, rect.y, rect.width,
                       rect.height);
}

}  // namespace mdsdf::plot
