#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include "reconciler/base/error.hpp"
#include "reconciler/config/section.hpp"
#include "reconciler/http/operations.hpp"

namespace reconciler::cli {

/// The flags of `serve` that choose the store. Empty when not given.
struct StoreFlags {
  std::string endpoint;
  std::vector<std::string> load;
};

/// What `serve` offers to its features. A feature is mounted in two steps, so that a wrong setting
/// anywhere is found before anything is written:
///
///     void mount_pears(Host& host) {
///       const auto options = read_pear_options(host.settings().section("pears"));
///       host.on_start([&host, options] {
///         auto& pears = host.make<Pears>(host.data_folder(), options);
///         add_pear_routes(host.router(), pears);
///         host.on_stop([&pears] { pears.stop(); });
///       });
///     }
class Host {
 public:
  using Hook = std::function<void()>;

  Host(config::Section settings, StoreFlags flags, std::filesystem::path data_folder);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  /// Stops, if that is still to do, and destroys the objects, the last made first.
  ~Host();

  const config::Section& settings() const { return settings_; }
  const StoreFlags& flags() const { return flags_; }
  /// It exists, and is this process's alone, from the start hooks on.
  const std::filesystem::path& data_folder() const { return data_folder_; }
  http::Router& router() { return router_; }

  /// /ready fails while `check` throws an `Error`. It is called on many threads.
  void add_ready_check(const std::string& name, Hook check) { checks_[name] = std::move(check); }
  /// Start hooks run in the order of mounting, before the first request.
  void on_start(Hook hook) { start_hooks_.push_back(std::move(hook)); }
  /// Stop hooks run in reverse, once no new request is taken. Those under way are waited for
  /// afterwards, so a hook should release any that wait for it.
  void on_stop(Hook hook) { stop_hooks_.push_back(std::move(hook)); }

  /// Makes an object that outlives every request.
  template <class T, class... Args>
  T& make(Args&&... args) {
    return keep(std::make_unique<T>(std::forward<Args>(args)...));
  }
  template <class T>
  T& keep(std::unique_ptr<T> object) {
    objects_.emplace_back(typeid(T), std::move(object));
    return *static_cast<T*>(objects_.back().second.get());
  }
  /// The first object that was made or kept as a `T`.
  template <class T>
  T& get() const {
    for (const auto& [type, object] : objects_) {
      if (type == typeid(T)) return *static_cast<T*>(object.get());
    }
    throw Error(Fault::System, "No feature has made a {}", typeid(T).name());
  }

  /// Mounts every feature. Reads settings and writes nothing.
  void mount();
  void start();
  void stop();

 private:
  config::Section settings_;
  StoreFlags flags_;
  std::filesystem::path data_folder_;
  http::Router router_;
  http::ReadyChecks checks_;
  std::vector<Hook> start_hooks_;
  std::vector<Hook> stop_hooks_;
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> objects_;
};

// The features, in the order of mounting.
void mount_registry(Host& host);
void mount_tables(Host& host);
void mount_single_view(Host& host);

}  // namespace reconciler::cli
