find_package(Boost 1.74 CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
reconciler_module(http ROW 5
  USES base config sqlite telemetry text service
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE Boost::headers ICU::uc OpenSSL::Crypto ZLIB::ZLIB)

# Builds the files of `folder` into the program, as the function `name` of core/embedded.hpp.
function(reconciler_embed name folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER files EXCLUDE REGEX "(^|/)(\\.|[jt]sconfig)|\\.d\\.ts$")
  set(entries "")
  foreach(file ${files})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
    file(SIZE ${folder}/${file} size)
    file(READ ${folder}/${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "    {\"${file}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.cpp @ONLY CONTENT [[
#include "core/embedded.hpp"
// NOLINTBEGIN
reconciler::http::EmbeddedFiles reconciler::http::@name@() {
  return {
@entries@  };
}
// NOLINTEND
]])
  target_sources(reconciler_http PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()

reconciler_embed(openapi_fragments ${CMAKE_CURRENT_SOURCE_DIR}/openapi)
reconciler_embed(page_files ${PROJECT_SOURCE_DIR}/src/web)
target_include_directories(reconciler_http PRIVATE .)
target_compile_definitions(reconciler_http PUBLIC RECONCILER_VERSION="${PROJECT_VERSION}")
# Beast 1.74 asserts more than holds when the only chunk, the last, arrives in pieces.
target_compile_definitions(reconciler_http PRIVATE BOOST_DISABLE_ASSERTS)
