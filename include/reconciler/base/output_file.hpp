#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "reconciler/base/descriptor.hpp"

namespace reconciler {

/// A result on its way to a file, or to standard output for "-".
/// A file is written under another name until `commit`, so a failure leaves the old one.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Small pieces are buffered; large ones go straight through.
  void write(std::string_view bytes);
  void commit();

 private:
  void write_through(std::string_view bytes);
  void reserve_ahead();

  std::filesystem::path path_;
  std::string draft_;  ///< Empty when writing in place, as for a pipe or a device.
  Descriptor file_;
  std::string buffer_;
  bool is_new_ = false;
  size_t size_ = 0;
  size_t reserved_ = 0;  ///< The room that the file has been given on disk.
};

}  // namespace reconciler
