cmake_minimum_required(VERSION 3.25)
project(reconciler VERSION 0.3.0 LANGUAGES C CXX
        DESCRIPTION "Finds records of the same person and merges them without losing anything")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# A module is compiled as one file: the libraries' headers cost more than our code.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(RECONCILER_TESTS "Build the tests" OFF)
option(RECONCILER_WERROR "Treat warnings as errors" OFF)
set(RECONCILER_SANITIZE "" CACHE STRING "Sanitizers: 'address,undefined' or 'thread'")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# g++ 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# In a unity build it takes every source file for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(RECONCILER_WERROR)
  add_compile_options(-Werror)
endif()
if(RECONCILER_SANITIZE)
  add_compile_options(-fsanitize=${RECONCILER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${RECONCILER_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
include(src/module.cmake)

if(RECONCILER_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()

foreach(module base text config cron telemetry mail rdf table select sqlite
               merge match dedupe golden store state service http cli)
  add_subdirectory(src/${module})
endforeach()

include(packaging/install.cmake)
