#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "reconciler/config/section.hpp"
#include "reconciler/mail/mail.hpp"
#include "reconciler/service/tables/downloads.hpp"
#include "reconciler/service/tables/table_dedupe.hpp"

namespace reconciler::service {

/// The `[tables]`, `[mail]` and `[match]` settings.
struct TableSettings {
  /// Mail needs `public_url`: a link that is mailed never comes from a request's headers.
  static TableSettings read(const config::Section& settings, const std::string& public_url);

  size_t max_rows = 50'000'000;
  uint64_t max_stored_bytes = uint64_t{10} << 30;
  std::optional<mail::Server> mail;
  match::Settings matching;  ///< Without labels, which are about one file.
};

struct TableRequest {
  std::filesystem::path upload;
  dedupe::Options options;
  std::optional<mail::Address> email;
  bool wants_link = true;  ///< A mail has one in any case.
  std::string link_prefix;
  std::function<void(size_t)> set_aside;  ///< As for `TableDedupe`.
};

/// An uploaded table that has been read, and perhaps stored and mailed.
struct TableResult {
  TableResult(const TableRequest& request, const match::Settings& matching)
      : file(request.upload),
        table(file, request.options, "The table", {matching}, request.set_aside) {}

  InputFile file;
  TableDedupe table;
  dedupe::ReportOptions report;  ///< With `status`, `message`, and any `file` and `email`.
};

/// Finds the duplicates in uploaded tables. Safe to share between threads.
class TableService {
 public:
  TableService(const std::filesystem::path& data_folder, TableSettings settings);

  /// A mail that cannot be sent is a warning, as the result is sound.
  std::shared_ptr<TableResult> process(TableRequest request);
  const Downloads& downloads() const { return downloads_; }
  const match::Settings& matching() const { return settings_.matching; }

 private:
  std::shared_ptr<TableResult> read_in_turn(const TableRequest& request);
  void mail_report(TableResult& result, const mail::Address& to, const std::string& link) const;

  TableSettings settings_;
  Downloads downloads_;
  std::mutex reading_;  ///< One table already takes every core.
};

}  // namespace reconciler::service
