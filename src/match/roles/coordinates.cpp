#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <numbers>
#include <optional>

#include "roles/traits.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

struct Point {
  double latitude;
  double longitude;
};

/// Takes the minutes and seconds off `°30'45"N`, and gives them in degrees.
double take_minutes(std::string_view& text) {
  double degrees = 0;
  for (const double parts : {60, 3600}) {
    const size_t start = text.find_first_of("0123456789NSEW,");
    if (start == std::string_view::npos) break;
    double number = 0;
    const auto read = std::from_chars(text.data() + start, text.data() + text.size(), number,
                                      std::chars_format::fixed);
    const std::string_view rest = text.substr(read.ptr - text.data());
    const auto is_marked = [&](std::string_view mark) { return rest.starts_with(mark); };
    if (std::ranges::none_of(std::array{"'", "\"", "′", "″", "’"}, is_marked)) break;
    degrees += number / parts;
    text = rest;
  }
  return degrees;
}

/// Takes the first number off `text`, with a southern or western one below zero.
std::optional<double> take_degrees(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_of("-0123456789"), text.size()));
  double degrees = 0;
  const auto read =
      std::from_chars(text.data(), text.data() + text.size(), degrees, std::chars_format::fixed);
  if (read.ec != std::errc()) return std::nullopt;
  text.remove_prefix(read.ptr - text.data());
  if (text.starts_with("°")) degrees += std::copysign(take_minutes(text), degrees);
  const std::string_view after = text.substr(0, text.find_first_of("-0123456789"));
  return after.find_first_of("SW") == std::string_view::npos ? degrees : -degrees;
}

/// Reads "51.05, 3.72", or "POINT (3.72 51.05)". Zero and zero stand for no place.
std::optional<Point> read_point(std::string_view text) {
  const bool longitude_first = text.starts_with("POINT") || text.starts_with("Point");
  auto first = take_degrees(text), second = take_degrees(text);
  if (longitude_first) std::swap(first, second);
  if (!first || !second || count_digits(text) > 0 ||
      !(std::abs(*first) <= 90 && std::abs(*second) <= 180) || (*first == 0 && *second == 0))
    return std::nullopt;
  return Point{*first, *second};
}

std::string tidy_point(std::string_view cell, const Reading& /*reading*/) {
  std::string text(cell);
  if (text.find('.') == std::string::npos && std::ranges::count(text, ',') == 2)
    std::ranges::replace(text, ',', '.');
  const auto point = read_point(text);
  return point ? fmt::format("{:.5f} {:.5f}", point->latitude, point->longitude) : "";
}

Level compare_points(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  constexpr double kMetresInDegree = 111'200;
  if (a.hash == b.hash) return kSame;
  const Point x = read_point(a.text()).value_or(Point{}),
              y = read_point(b.text()).value_or(Point{});
  const double east = std::remainder(x.longitude - y.longitude, 360) *
                      std::cos((x.latitude + y.latitude) * std::numbers::pi / 360);
  const double metres = kMetresInDegree * std::hypot(x.latitude - y.latitude, east);
  if (metres <= 30) return kVariant;  // One building.
  if (metres <= 150) return kTypos;   // One block.
  if (metres <= 1000) return kSimilar;
  if (metres <= 5000) return kFaint;  // One town.
  return metres <= 25'000 ? kOtherNumber : kDifferent;
}

/// Its square on a grid of about 500 metres. The second grid is shifted by half a square.
uint64_t square_of(std::string_view text, bool second) {
  const Point point = read_point(text).value_or(Point{});
  const auto line = [&](double degrees) {
    return static_cast<uint64_t>((degrees + 180) * 200 + (second ? 0.5 : 0));
  };
  return mix(line(point.latitude) << 32 | line(point.longitude)) | 1;
}

bool holds_degrees(const ValueSample& sample) {
  return sample.often(
      [](std::string_view cell) { return std::abs(take_degrees(cell).value_or(999)) <= 180; });
}

}  // namespace

constinit const RoleTraits kCoordinatesRole = {
    .name = "coordinates",
    .header = {.words = "coords geo geom geometry point gps latlon latlng latlong wkt",
               .stems = "coordinat"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) {
            return cell.find_first_of(".,°") != cell.npos && read_point(cell).has_value();
          });
        },
    .shows =
        [](const ValueSample& sample) {
          return sample.mostly([](auto cell) {
            return std::ranges::count(cell, '.') == 2 && cell.find_first_of(", ") != cell.npos &&
                   read_point(cell).has_value();
          });
        },
    .tidy = tidy_point,
    .compare = compare_points,
    .half_key = square_of,
    .nature = Nature::Location,
    .levels = {kVariant, kTypos, kSimilar, kFaint, kOtherNumber},
    .differs = 0.02,
    .collides = 0.0001,
    .shared = {0.8, 1, 0.7, 0},
    .conflicts_for_things = {kFaint, kOtherNumber, kDifferent},
};

/// With a longitude it makes coordinates.
constinit const RoleTraits kLatitudeRole = {
    .name = "latitude",
    .header = {.whole = "breite", .words = "lat", .stems = "latitud breitengrad breedtegraad"},
    .allows = holds_degrees,
};

constinit const RoleTraits kLongitudeRole = {
    .name = "longitude",
    .header = {.whole = "lange",
               .words = "lon lng long",
               .stems = "longitud langengrad lengtegraad"},
    .allows = holds_degrees,
};

}  // namespace reconciler::match
