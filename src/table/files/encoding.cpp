#include "encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <span>

#include "reconciler/base/error.hpp"

namespace reconciler::table {
namespace {

void check_converter(UErrorCode status) {
  if (U_FAILURE(status)) throw Error(Fault::System, "Cannot convert text: {}", u_errorName(status));
}

/// It stops at what it cannot convert, where ICU would put a substitute.
icu::LocalUConverterPointer strict_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, {}, {}, {}, &status);
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, {}, {}, {}, &status);
  check_converter(status);
  return converter;
}

}  // namespace

std::string parse_encoding(const std::string& name) {
  for (const char* standard : {"MIME", "IANA"}) {
    UErrorCode status = U_ZERO_ERROR;
    if (const char* known = ucnv_getStandardName(name.c_str(), standard, &status)) return known;
  }
  throw Error(Fault::WrongCall,
              "'{}' is no known encoding; give a name such as utf-8, windows-1250 or macintosh",
              name);
}

std::string marked_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string start(bytes.substr(0, 4));
  const char* name = ucnv_detectUnicodeSignature(start.data(), start.size(), nullptr, &status);
  return name != nullptr && std::string_view(name).starts_with("UTF-") ? name : "";
}

// ICU also guesses among one-byte encodings, by the letters of running text. In a list of names
// that goes wrong unseen: it takes "Liège" for the Czech "Ličge".
std::string detect_encoding(std::string_view sample) {
  constexpr int32_t kNoEvidence = 10;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), sample.size(), &status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    std::string name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF-") && ucsdet_getConfidence(match, &status) > kNoEvidence) return name;
  }
  return "windows-1252";
}

void transcode(const Producer& produce, const std::string& from, const std::string& to,
               std::string_view name, const Sink& sink) {
  const auto decoder = strict_converter(from), encoder = strict_converter(to);
  std::array<UChar, 4096> pivot{};
  UChar *pivot_read = pivot.data(), *pivot_written = pivot.data();
  std::vector<char> buffer(size_t{1} << 18);
  size_t line = 1;
  const auto convert = [&](std::string_view bytes, bool is_last) {
    const char* next = bytes.data();
    for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
      status = U_ZERO_ERROR;
      char* end = buffer.data();
      ucnv_convertEx(encoder.getAlias(), decoder.getAlias(), &end, end + buffer.size(), &next,
                     bytes.end(), pivot.data(), &pivot_read, &pivot_written, pivot.end(),
                     /*reset=*/false, is_last, &status);
      line += std::count(buffer.data(), end, '\n');
      if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR) {
        line += std::count(pivot_read, pivot_written, u'\n');
        throw Error(Fault::BadInput, "{}, line {}: this is not {}; set encoding to the right one",
                    name, line, from);
      }
      sink({buffer.data(), end});
    }
  };
  produce([&](std::string_view bytes) {
    constexpr size_t kStep = size_t{1} << 20;  // ICU counts in 32 bits.
    for (size_t at = 0; at < bytes.size(); at += kStep) convert(bytes.substr(at, kStep), false);
  });
  convert("", true);
}

std::string_view without_byte_order_mark(std::string_view utf8) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return utf8.substr(utf8.starts_with(kMark) ? kMark.size() : 0);
}

}  // namespace reconciler::table
