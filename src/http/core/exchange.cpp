#include "exchange.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "ascii.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::http {
namespace {

int status_of_fault(Fault fault) {
  switch (fault) {
    case Fault::WrongCall:
    case Fault::BadInput:
      return 400;
    case Fault::NotFound:
      return 404;
    case Fault::Conflict:
      return 409;
    case Fault::TooLarge:
      return 413;
    case Fault::Store:
      return 502;
    case Fault::Unavailable:
      return 503;
    case Fault::System:
      break;
  }
  return 500;
}

telemetry::Labels route_labels(const Route* route) {
  if (route == nullptr) return {{"method", "any"}, {"route", "unmatched"}};
  return {{"method", route->method}, {"route", route->path}};
}

Response no_route_answer(const Request& request, const std::string& allowed) {
  if (allowed.empty()) {
    return Response::error(404, "No such route; " + request.link("/openapi.json") + " lists them");
  }
  return Response::error(405, "This path takes " + allowed).with_header("Allow", allowed);
}

}  // namespace

Site::Site(const Router& routes, const ServerOptions& server_options)
    : router(routes),
      options(server_options),
      gate(options),
      uploads(options.data / "uploads"),
      open_bodies(options.body_memory, "server.body_memory_mb"),
      guarded_bodies(options.import_memory, "server.import_memory_mb") {
  prepare_upload_folder(uploads);
}

void count_answer(const Route* route, int status) {
  auto labels = route_labels(route);
  labels["status"] = std::to_string(status);
  telemetry::Counter("reconciler_http_requests_total", "Requests answered", labels).add();
}

Exchange::Exchange(Site& site, Request request, std::string target, std::string peer)
    : site_(site),
      request_(std::move(request)),
      target_(std::move(target)),
      peer_(std::move(peer)),
      call_({.id = request_.header("mu-call-id"),
             .session = request_.header("mu-session-id"),
             .trail = request_.header("mu-call-id-trail")}) {}

Exchange::~Exchange() {
  count_answer(route_, status_);
  telemetry::Latency("reconciler_http_request_seconds", "Time to read and answer a request",
                     route_labels(route_))
      .observe_since(start_);
  const bool routine = request_.method == "GET" && status_ < 400;
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start_;
  spdlog::log(routine ? spdlog::level::debug : spdlog::level::info, "{} answered {} in {:.1f} ms",
              route_name(), status_, took.count());
}

Response Exchange::answer(size_t declared_length, const BodySource& source) {
  Response response;
  try {
    response = handle(declared_length, source);
  } catch (...) {
    const auto failure = current_failure();
    const auto& shape = route_ != nullptr && route_->error ? route_->error : Response::error;
    response = shape(failure.status(), failure.what());
  }
  // Whoever has the answer may rely on the upload being gone, as an erasure does.
  if (!response.producer) body_.reset();
  status_ = response.status;
  if (route_ != nullptr && route_->for_any_origin)
    response.headers["Access-Control-Allow-Origin"] = "*";
  const auto place = response.headers.find("Location");
  if (place != response.headers.end() && place->second.starts_with('/')) {
    place->second = request_.link(place->second);
  }
  return response;
}

Response Exchange::handle(size_t declared_length, const BodySource& source) {
  request_.path_prefix = site_.options.path_prefix();
  request_.base_url = base_url();
  const size_t mark = std::min(target_.find('?'), target_.size());
  const auto path = std::string_view(target_).substr(0, mark);
  auto match = find_route(path);
  if (match.entry == nullptr) {
    // The page's own links are relative to the slash.
    if (path == request_.path_prefix) return Response::empty(308).with_header("Location", "/");
    return no_route_answer(request_, match.allowed);
  }
  route_ = &match.entry->route;
  request_.path = std::move(match.path);
  request_.query = parse_query(target_.substr(std::min(mark + 1, target_.size())));

  site_.gate.admit(request_, peer_, *route_);
  telemetry::Call call = telemetry::current_call();
  call.actor = request_.caller.name;
  call_with_actor_.emplace(std::move(call));
  check_parameters(request_, *route_);

  const bool is_guarded = route_->access != Access::Open && least_role(*route_);
  Body& body = body_.emplace(request_, declared_length, route_->body, site_.uploads,
                             is_guarded ? site_.guarded_bodies : site_.open_bodies);
  source([&](std::string_view bytes) { body.receive(bytes); });
  body.finish(request_);
  return match.entry->handler(request_);
}

/// A proxy may take the prefix off or leave it on, and direct callers follow links that have it.
Router::Match Exchange::find_route(std::string_view path) const {
  auto match = site_.router.find(request_.method, path);
  if (match.entry != nullptr || !path.starts_with(request_.link("/"))) return match;
  auto below = site_.router.find(request_.method, path.substr(request_.path_prefix.size()));
  return below.entry != nullptr || match.allowed.empty() ? below : match;
}

std::string Exchange::base_url() const {
  if (!site_.options.public_url.empty()) return site_.options.public_url;
  const auto host = ascii_lower(request_.header("host"));
  const bool sound =
      host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") == std::string::npos;
  return sound && !host.empty() ? "http://" + host : "";
}

std::string Exchange::route_name() const {
  return route_ != nullptr ? route_->method + " " + route_->path : "A request for no route";
}

Refusal Exchange::current_failure() const {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal;
  } catch (const Error& error) {
    const int status = status_of_fault(error.fault());
    if (status >= 500) spdlog::error("{} failed: {}", route_name(), safe_message(error));
    return {status, error.what()};
  } catch (const std::bad_alloc&) {
    spdlog::error("{} ran out of memory", route_name());
    return {503, "The service has run out of memory; send less at once, or try again later"};
  } catch (const std::exception& error) {
    spdlog::error("{} failed: {}", route_name(), safe_message(error));
    return {500, "An unexpected failure; the log names its kind"};
  }
}

}  // namespace reconciler::http
