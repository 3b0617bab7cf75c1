#include "reconciler/service/tables/table_service.hpp"

#include <spdlog/spdlog.h>

#include "reconciler/base/error.hpp"

namespace reconciler::service {
namespace {

constexpr size_t kMailedPairs = 1000;
constexpr size_t kMaxFuzzyUploadBytes = size_t{256} << 20;
constexpr size_t kMaxFuzzyUploadRows = 2'000'000;

// The matcher holds a whole table in memory, and one upload must not bring the service down.
void limit_fuzzy_upload(TableRequest& request) {
  if (std::filesystem::file_size(request.upload) > kMaxFuzzyUploadBytes) {
    throw Error(Fault::TooLarge,
                "A fuzzy search takes uploads of up to {} MB; use the command line",
                kMaxFuzzyUploadBytes >> 20);
  }
  request.options.reading.most_inflated_bytes = kMaxFuzzyUploadBytes;
  request.options.most_rows = std::min<size_t>(request.options.most_rows, kMaxFuzzyUploadRows);
}

std::optional<mail::Server> read_mail_server(const config::Section& section) {
  const auto url = section.text("url");
  const auto from = mail::Address::parse(section.text("from").value_or("reconciler@localhost"));
  if (!from) section.fail("from", "must be one plain address, as name@example.org");
  mail::Server server{.url = url.value_or(""),
                      .from = *from,
                      .user = section.text("user").value_or(""),
                      .password = section.text("password").value_or(""),
                      .tls = section.flag("tls"),
                      .ca_file = section.file("ca_file").value_or("")};
  section.reject_unread();
  if (!url) return std::nullopt;
  if (!mail::is_server_url(*url)) section.fail("url", "must be smtp://HOST or smtps://HOST");
  return server;
}

std::string report_mail_text(const dedupe::Findings& findings, const std::string& link) {
  std::string text = dedupe::summary(findings) + ".\n\n";
  for (const std::string& warning : findings.warnings) text += warning + ".\n\n";
  if (!link.empty()) {
    text += fmt::format("For {} hours, anyone with this link can download the table:\n{}\n\n",
                        Downloads::kLifetime.count(), link);
  }
  return text + fmt::format("The report is attached, with up to {} pairs a kind.\n", kMailedPairs);
}

}  // namespace

TableSettings TableSettings::read(const config::Section& settings, const std::string& public_url) {
  TableSettings result;
  const config::Section tables = settings.section("tables");
  if (const auto rows = tables.integer("max_rows", 1, 4'000'000'000)) result.max_rows = *rows;
  if (const auto megabytes = tables.integer("max_stored_mb", 1, int64_t{1} << 30)) {
    result.max_stored_bytes = *megabytes << 20;
  }
  tables.reject_unread();
  result.matching = MatchSettings::read(settings).matcher;
  result.mail = read_mail_server(settings.section("mail"));
  if (result.mail && public_url.empty()) {
    settings.section("mail").fail("url", "needs server.public_url, for the link in the mail");
  }
  return result;
}

TableService::TableService(const std::filesystem::path& data_folder, TableSettings settings)
    : settings_(std::move(settings)),
      downloads_(data_folder / "downloads", settings_.max_stored_bytes) {}

std::shared_ptr<TableResult> TableService::process(TableRequest request) {
  request.options.most_rows = settings_.max_rows;
  if (request.options.sought == dedupe::Sought::Fuzzy) limit_fuzzy_upload(request);
  auto result = read_in_turn(request);
  const TableDedupe& found = result->table;
  auto& members = result->report.first_members;
  members = {{"status", "success"}, {"message", dedupe::summary(found.findings())}};

  std::string link;
  if (request.options.action != dedupe::Action::Report && (request.wants_link || request.email)) {
    constexpr table::Form kForm = table::Form::AsItCame;
    const auto write = [&](const table::Sink& sink) { found.write_table(kForm, sink); };
    link = request.link_prefix + downloads_.add(extension_of(found.reader(), kForm), write);
    members.emplace_back("file", link);
  }
  if (request.email) {
    members.emplace_back("email", request.email->text());
    mail_report(*result, *request.email, link);
  }
  return result;
}

std::shared_ptr<TableResult> TableService::read_in_turn(const TableRequest& request) {
  const std::lock_guard lock(reading_);
  return std::make_shared<TableResult>(request, settings_.matching);
}

void TableService::mail_report(TableResult& result, const mail::Address& to,
                               const std::string& link) const {
  if (!settings_.mail) return result.table.warn("No mail was sent: no mail server is configured");
  mail::Message message{.to = to,
                        .subject = "The duplicate rows in your table",
                        .text = report_mail_text(result.table.findings(), link),
                        .attachment_name = "report.json",
                        .attachment_type = "application/json"};
  result.table.write_report(
      {.first_members = result.report.first_members, .most_pairs = kMailedPairs},
      [&](std::string_view piece) { message.attachment += piece; });
  try {
    mail::send(*settings_.mail, message);
  } catch (const Error& error) {
    spdlog::warn("{}", safe_message(error));
    result.table.warn(error.what());
  }
}

}  // namespace reconciler::service
