#include "number_format.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>

namespace reconciler::table {
namespace {

namespace chrono = std::chrono;

constexpr char kDigitOrZero = 'Z', kDigitIfAny = 'D';
constexpr int64_t kDayMilliseconds = 86'400'000;
constexpr chrono::sys_days kDayZero = chrono::year(1899) / 12 / 30;
constexpr int64_t kDaysTo1904 = 1462, kExcelsLeapDay = 60;
constexpr double kFirstDay = -693'593, kLastDay = 2'958'465;  // The years 1 to 9999.

void spell_plain(std::string& out, double value) {
  std::array<char, 48> digits{};
  const bool is_usual = value == 0 || (std::abs(value) > 1e-12 && std::abs(value) < 1e21);
  const auto format = is_usual ? std::chars_format::fixed : std::chars_format::scientific;
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value, format).ptr);
}

void spell_clock(std::string& out, int64_t milliseconds) {
  const int64_t seconds = milliseconds / 1000;
  out += fmt::format(FMT_COMPILE("{:02}:{:02}:{:02}"), seconds / 3600, seconds / 60 % 60,
                     seconds % 60);
  if (milliseconds % 1000 != 0) out += fmt::format(".{:03}", milliseconds % 1000);
}

/// Reads a number from the front of `text`, and passes over the character after it.
template <class Number>
Number take_number(std::string_view& text) {
  Number number = 0;
  const char* end = std::from_chars(text.begin(), text.end(), number).ptr;
  text = {end == text.end() ? end : end + 1, text.end()};
  return number;
}

double take_days_of_clock(std::string_view& text) {
  const double hours = take_number<unsigned>(text), minutes = take_number<unsigned>(text);
  return ((hours * 60 + minutes) * 60 + take_number<double>(text)) / 86'400;
}

double take_days_of_date(std::string_view& text) {
  const chrono::year year(take_number<int16_t>(text));
  const chrono::month month(take_number<uint8_t>(text));
  const chrono::year_month_day date(year, month, chrono::day(take_number<uint8_t>(text)));
  return date.ok() ? (chrono::sys_days(date) - kDayZero).count() : 0;
}

}  // namespace

NumberFormat::NumberFormat(NumberStyle style, Epoch epoch)
    : style_(std::move(style)),
      epoch_(epoch),
      kind_(style_.code.empty() ? kind_of_builtin(style_.builtin) : read_code(style_.code)) {}

// ECMA-376, part 1, 18.8.30. Those from 27 to 36 and from 50 on are East Asian.
NumberFormat::Kind NumberFormat::kind_of_builtin(unsigned number) {
  const auto within = [&](unsigned first, unsigned last) {
    return first <= number && number <= last;
  };
  if (number == 22) return Kind::DateAndTime;
  if (number == 46) return Kind::Duration;
  if (within(18, 21) || within(32, 33) || within(45, 47)) return Kind::Time;
  return within(14, 17) || within(27, 36) || within(50, 58) ? Kind::Date : Kind::Plain;
}

// Only the first section counts, which is that of positive numbers.
NumberFormat::Kind NumberFormat::read_code(std::string_view code) {
  std::string signs;  // All that is neither text nor a digit's place.
  for (size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    const char c = static_cast<char>(std::tolower(static_cast<unsigned char>(code[i])));
    if (c == '"' || c == '[') {
      const size_t end = std::min(code.find(c == '"' ? '"' : ']', i + 1), code.size());
      const std::string_view inner = code.substr(i + 1, end - i - 1);
      if (c == '[' && inner.find_first_not_of("hHmMsS") == inner.npos) return Kind::Duration;
      if (c == '"') mask_ += inner;
      if (inner.find_first_of(c == '"' ? "ZD" : "<>=") != inner.npos) signs += '?';
      i = end;
    } else if (c == '\\' || c == '_' || c == '*') {
      if (c == '\\') mask_ += code.substr(i + 1, 1);
      ++i;
    } else if (c == '0' || c == '#') {
      mask_ += c == '0' ? kDigitOrZero : kDigitIfAny;
    } else {
      (std::string_view(" -+()/").find(c) != code.npos ? mask_ : signs) += c;
    }
  }
  const auto shows = [&](const char* letters) {
    return signs.find_first_of(letters) != signs.npos;
  };
  if (shows("hs")) return shows("yd") ? Kind::DateAndTime : Kind::Time;
  if (shows("ydm")) return Kind::Date;
  const bool is_code = signs.empty() && mask_.find_first_of("ZD") != mask_.npos &&
                       mask_.find_first_not_of("ZD0123456789 -+()/.") == mask_.npos;
  return is_code ? Kind::Code : Kind::Plain;
}

void NumberFormat::spell(std::string& out, double value) const {
  if (kind_ == Kind::Code && value >= 0 && value < 1e18 && value == std::floor(value)) {
    spell_code(out, value);
  } else if (kind_ > Kind::Code && value >= (kind_ < Kind::Time ? kFirstDay : 0) &&
             value <= kLastDay) {
    spell_moment(out, value);
  } else {
    spell_plain(out, value);
  }
}

// From the right. The first place takes all the digits that are left.
void NumberFormat::spell_code(std::string& out, double value) const {
  auto number = static_cast<uint64_t>(value);
  const size_t start = out.size(), first_place = mask_.find_first_of("ZD");
  for (size_t i = mask_.size(); i-- > 0;) {
    if (mask_[i] != kDigitOrZero && mask_[i] != kDigitIfAny) {
      out += mask_[i];
    } else if (number > 0 || mask_[i] == kDigitOrZero) {
      do {
        out += static_cast<char>('0' + number % 10);
      } while ((number /= 10) > 0 && i == first_place);
    }
  }
  std::reverse(out.begin() + start, out.end());
}

void NumberFormat::spell_moment(std::string& out, double value) const {
  const chrono::milliseconds moment(std::llround(value * kDayMilliseconds));
  chrono::days days = chrono::floor<chrono::days>(moment);
  if (kind_ == Kind::Duration || (kind_ == Kind::Time && days.count() == 0)) {
    return spell_clock(out, moment.count());
  }
  const int64_t time = (moment - days).count();
  if (epoch_ == Epoch::Year1904) days += chrono::days(kDaysTo1904);
  if (epoch_ == Epoch::Excel && days.count() > 0 && days.count() < kExcelsLeapDay) ++days;
  const chrono::year_month_day date(kDayZero + days);
  out += fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}"), static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (time != 0 || kind_ != Kind::Date) spell_clock(out += ' ', time);
}

// The text is read leniently, since only a value that spells it again is returned.
std::optional<double> NumberFormat::value_of(std::string_view spelled) const {
  if (spelled.empty() || spelled.find_first_not_of("0123456789 -+()/.:e") != spelled.npos)
    return {};
  std::string text(spelled);
  if (kind_ == Kind::Code) {
    text.erase(0, mask_.find_first_of("ZD"));  // What comes before may have digits, as "+32" does.
    std::erase_if(text, [](char c) { return c < '0' || c > '9'; });
  }
  std::string_view rest = text;
  double value = 0;
  if (kind_ <= Kind::Code) {
    value = take_number<double>(rest);
  } else {
    if (rest.find('-') != rest.npos) {
      value = take_days_of_date(rest);
      if (value <= kExcelsLeapDay) return {};
    }
    value += take_days_of_clock(rest);
  }
  text.clear();
  spell(text, value);
  return text == spelled ? std::optional(value) : std::nullopt;
}

}  // namespace reconciler::table
