#include "reconciler/merge/profile.hpp"

#include <fmt/ranges.h>

#include <map>

#include "reconciler/base/error.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {
namespace {

constexpr std::string_view kDefaultName = "default";

using Namespaces = std::multimap<std::string, std::string, std::less<>>;

// Stores spell `persoon:` in two ways, so a name with that prefix stands for two IRIs.
const Namespaces kKnownNamespaces = {{"adms", "http://www.w3.org/ns/adms#"},
                                     {"dct", "http://purl.org/dc/terms/"},
                                     {"ext", "http://mu.semte.ch/vocabularies/ext/"},
                                     {"foaf", "http://xmlns.com/foaf/0.1/"},
                                     {"generiek", "https://data.vlaanderen.be/ns/generiek#"},
                                     {"mandaat", "http://data.vlaanderen.be/ns/mandaat#"},
                                     {"mu", "http://mu.semte.ch/vocabularies/core/"},
                                     {"org", "http://www.w3.org/ns/org#"},
                                     {"person", "http://www.w3.org/ns/person#"},
                                     {"persoon", "http://data.vlaanderen.be/ns/persoon#"},
                                     {"persoon", "https://data.vlaanderen.be/ns/persoon#"},
                                     {"schema", "http://schema.org/"},
                                     {"skos", "http://www.w3.org/2004/02/skos/core#"}};

// Other services keep copies of the data in these, to ingest or to publish it.
const GraphPatterns kCopyGraphs = {
    {"http://redpencil.data.gift/id/deltas/producer/*", "http://mu.semte.ch/graphs/landing-zone/*",
     "http://eredienst-mandatarissen-consumer/temp", "*/graphs/besluiten-consumed", "*-tmp",
     "*/working", "*/batch"}};

/// The IRIs that a full IRI or a prefixed name stands for; none if it is neither.
rdf::Terms expand(std::string_view name, const Namespaces& namespaces) {
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos ||
      std::any_of(name.begin(), name.end(), rdf::is_forbidden_in_iri)) {
    return {};
  }
  if (name.substr(colon).starts_with("://") || name.starts_with("urn:")) {
    return {rdf::Term::lasting_iri(name)};
  }
  rdf::Terms iris;
  for (auto [space, end] = namespaces.equal_range(name.substr(0, colon)); space != end; ++space) {
    iris.push_back(rdf::Term::lasting_iri(space->second + std::string(name.substr(colon + 1))));
  }
  return iris;
}

rdf::Terms known(std::initializer_list<std::string_view> names) {
  rdf::Terms iris;
  for (const std::string_view name : names) {
    for (rdf::Term& iri : expand(name, kKnownNamespaces)) iris.push_back(std::move(iri));
  }
  return iris;
}

/// Reads settings whose values are IRIs or prefixed names.
class IriSettings {
 public:
  explicit IriSettings(const config::Section& prefixes) {
    for (const std::string& name : prefixes.keys()) {
      const std::string space = prefixes.text(name).value_or("");
      if (expand(space, {}).empty()) prefixes.fail(name, "must be a full IRI");
      namespaces_.erase(name);
      namespaces_.emplace(name, space);
    }
  }

  rdf::Terms iris(const config::Section& section, const std::string& key,
                  const std::string& name) const {
    rdf::Terms found = expand(name, namespaces_);
    if (found.empty()) {
      section.fail(key, fmt::format("has '{}', which is no IRI or name with a known prefix", name));
    }
    return found;
  }

  void read(const config::Section& section, const char* key, rdf::Term& target) const {
    if (const auto name = section.text(key)) target = iris(section, key, *name).front();
  }

  void read(const config::Section& section, const char* key, rdf::Terms& target) const {
    const auto names = section.texts(key);
    if (!names) return;
    target.clear();
    for (const std::string& name : *names) {
      for (const rdf::Term& iri : iris(section, key, name)) {
        if (!contains(target, iri)) target.push_back(iri);
      }
    }
  }

  /// Adds to `target`. A pattern that can match no graph is refused, since it would protect none.
  void read(const config::Section& section, const char* key, GraphPatterns& target) const {
    for (const std::string& name : section.texts(key).value_or(std::vector<std::string>())) {
      const bool is_end = name.starts_with('*');
      if (name.find('*', 1) < name.size() - (is_end ? 0 : 1)) {
        section.fail(key, fmt::format("has '{}', but one * may only come first or last", name));
      }
      if (is_end && std::none_of(name.begin(), name.end(), rdf::is_forbidden_in_iri)) {
        target.patterns.push_back(name);
        continue;
      }
      for (const rdf::Term& iri : iris(section, key, name)) target.patterns.push_back(iri.name());
    }
  }

 private:
  Namespaces namespaces_ = kKnownNamespaces;
};

void read_key_path(const config::Section& section, const IriSettings& settings, Profile& profile) {
  const auto path = section.texts("key");
  if (!path) return;
  if (path->empty()) section.fail("key", "must be one predicate, or links and then a predicate");
  profile.key_path.clear();
  for (const std::string& step : *path) {
    const rdf::Term predicate = settings.iris(section, "key", step).front();
    if (contains(profile.key_path, predicate)) section.fail("key", "must not repeat a predicate");
    profile.key_path.push_back(predicate);
  }
}

void read_key_scheme(const config::Section& section, Profile& profile) {
  std::vector<std::string> names;
  for (const KeyScheme* scheme : key_schemes()) names.push_back(scheme->facts.name);
  const auto name = section.choice("key_check", names);
  if (name) profile.scheme = key_schemes()[std::ranges::find(names, *name) - names.begin()];
}

void read_guards(const config::Section& section, const IriSettings& settings, Profile& profile) {
  GuardFields& guards = profile.guards;
  settings.read(section, "given_name", guards.given_name);
  settings.read(section, "family_name", guards.family_name);
  settings.read(section, "birth_date", guards.birth_date);
  settings.read(section, "gender", guards.gender);
  if (!profile.name.empty() || profile.type != person_profile().type) {
    std::ranges::copy_if(profile.fields, std::back_inserter(guards.others), [&](const auto& field) {
      return profile.strategy_for(field) != select::Selector::Distinct &&
             field != profile.modified && !contains(guards.given_name, field) &&
             !contains(guards.family_name, field) && !contains(guards.birth_date, field) &&
             !contains(guards.gender, field);
    });
  }
  settings.read(section, "fields", guards.others);
  profile.largest_group = section.integer("largest_group", 2, 1000).value_or(profile.largest_group);
}

void read_dependents(const config::Section& section, const IriSettings& settings,
                     Profile& profile) {
  for (const std::string& name : section.keys()) {
    Dependent dependent{settings.iris(section, name, name).front()};
    settings.read(section, name.c_str(), dependent.identified_by);
    if (dependent.identified_by.size() == 1) section.fail(name, "needs two predicates, or none");
    std::erase_if(profile.dependents, [&](const auto& it) { return it.type == dependent.type; });
    if (!dependent.identified_by.empty()) profile.dependents.push_back(std::move(dependent));
  }
}

void read_strategies(const config::Section& section, const IriSettings& settings,
                     Profile& profile) {
  for (const std::string& name : section.keys()) {
    for (const rdf::Term& field : settings.iris(section, name, name)) {
      if (!contains(profile.fields, field) && !contains(profile.node_links, field)) {
        section.fail(name, "is not one of the profile's fields or node_links");
      }
      profile.field_strategies[field] = strategy_named(*section.choice(name, strategy_names()));
    }
  }
}

void read_graphs(const config::Section& section, const IriSettings& settings, Profile& profile) {
  if (!section.flag("exclude_copies").value_or(true)) {
    profile.excluded = {};
    profile.excluded_types = {};
  }
  settings.read(section, "exclude_graphs", profile.excluded);
  rdf::Terms types;
  settings.read(section, "exclude_graph_types", types);
  for (const rdf::Term& type : types) {
    if (!contains(profile.excluded_types, type)) profile.excluded_types.push_back(type);
  }
  settings.read(section, "no_copies_to", profile.no_copies);
  const auto starts = section.texts("organisation_graphs");
  if (!starts) return;
  profile.organisation_graphs.clear();
  for (const std::string& start : *starts) {
    if (start.find('*') != std::string::npos) {
      section.fail("organisation_graphs", fmt::format("has '{}', but takes no *", start));
    }
    profile.organisation_graphs.push_back(
        settings.iris(section, "organisation_graphs", start).front().name());
  }
}

void check_roles_differ(const config::Section& section, const Profile& profile) {
  rdf::TermSet taken = {rdf::kType, rdf::kSameAs, profile.key_field()};
  const rdf::Terms identity = {profile.identity};
  for (const auto& [key, predicates] : {std::pair{"identity", &identity},
                                        {"node_links", &profile.node_links},
                                        {"fields", &profile.fields},
                                        {"single_valued", &profile.single_valued}}) {
    for (const rdf::Term& predicate : *predicates) {
      if (!taken.insert(predicate).second) {
        section.fail(key, fmt::format("has <{}>, which has another role", predicate.value()));
      }
    }
  }
}

/// What holds for every class in a semantic.works stack, and does no harm elsewhere.
Profile stack_profile() {
  return {.identity = known({"mu:uuid"}).front(),
          .modified = known({"dct:modified"}).front(),
          .single_valued = known({"dct:created"}),
          .excluded = kCopyGraphs,
          .excluded_types = known({"ext:FormHistory"}),
          .organisation_graphs = {"http://mu.semte.ch/graphs/organizations/"}};
}

Profile with_settings(Profile profile, const config::Section& section) {
  const IriSettings settings(section.section("prefixes"));
  settings.read(section, "class", profile.type);
  read_key_path(section, settings, profile);
  read_key_scheme(section, profile);
  settings.read(section, "identity", profile.identity);
  settings.read(section, "modified", profile.modified);
  settings.read(section, "fields", profile.fields);
  settings.read(section, "node_links", profile.node_links);
  settings.read(section, "node_values", profile.node_values);
  // A profile that gives one of the defaults another role means that.
  std::erase_if(profile.single_valued, [&](const rdf::Term& predicate) {
    return predicate == profile.identity || predicate == profile.key_field() ||
           contains(profile.fields, predicate) || contains(profile.node_links, predicate);
  });
  settings.read(section, "single_valued", profile.single_valued);
  profile.writes_tombstones = section.flag("tombstones").value_or(profile.writes_tombstones);
  read_graphs(section, settings, profile);
  read_strategies(section.section("strategies"), settings, profile);
  read_guards(section.section("guards"), settings, profile);
  read_dependents(section.section("dependents"), settings, profile);
  section.reject_unread();
  check_roles_differ(section, profile);
  return profile;
}

}  // namespace

bool GraphPatterns::match(const rdf::Term& graph) const {
  return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view pattern) {
    if (pattern.starts_with('*')) return graph.value().ends_with(pattern.substr(1));
    return pattern.ends_with('*') ? graph.value().starts_with(pattern.substr(0, pattern.size() - 1))
                                  : graph.value() == pattern;
  });
}

std::string_view Profile::organisation_of(const rdf::Term& graph) const {
  const std::string_view iri = graph.value();
  for (const std::string& start : organisation_graphs) {
    if (iri.starts_with(start)) return iri.substr(0, iri.find('/', start.size() + 1));
  }
  return {};
}

select::Selector Profile::strategy_for(const rdf::Term& field) const {
  const auto own = field_strategies.find(field);
  return own == field_strategies.end() ? strategy : own->second;
}

Profile person_profile() {
  Profile profile = stack_profile();
  profile.type = known({"person:Person"}).front();
  profile.key_path = known({"adms:identifier", "skos:notation"});
  profile.scheme = &rrn_scheme();
  profile.fields = known({"foaf:familyName", "foaf:name", "foaf:givenName",
                          "persoon:gebruikteVoornaam", "persoon:geslacht"});
  profile.node_links = known({"persoon:heeftGeboorte"});
  profile.node_values = known({"persoon:datum"});
  profile.single_valued = known({"dct:created", "ext:possibleDuplicate"});
  profile.guards = {.given_name = known({"persoon:gebruikteVoornaam", "foaf:givenName"}),
                    .family_name = known({"foaf:familyName"}),
                    .birth_date = known({"persoon:datum"}),
                    .gender = known({"persoon:geslacht"})};
  profile.dependents = {
      {known({"mandaat:Mandataris"}).front(),
       known({"mandaat:isBestuurlijkeAliasVan", "org:holds", "mandaat:start", "mandaat:einde"})},
      {known({"org:Membership"}).front(),
       known({"org:member", "org:organization", "org:role", "org:memberDuring"})}};
  return profile;
}

Profile read_profile(const config::Section& section) {
  return with_settings(person_profile(), section);
}

Profiles::Profiles(const config::Section& settings)
    : all_{read_profile(settings.section("profile"))} {
  const config::Section others = settings.section("profiles");
  for (const std::string& name : others.keys()) {
    if (name.empty() || name == kDefaultName ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != name.npos) {
      others.fail(name, "must be named in a to z, digits, _ and -, and not 'default'");
    }
    Profile profile = stack_profile();
    profile.name = name;
    const config::Section section = others.section(name);
    // Which graphs may be touched is a fact about the store, which a second profile must not
    // forget.
    profile.excluded = standard().excluded;
    profile.excluded_types = standard().excluded_types;
    profile.no_copies = standard().no_copies;
    profile.organisation_graphs = standard().organisation_graphs;
    if (!section.text("class")) section.fail("class", "is missing");
    all_.push_back(with_settings(std::move(profile), section));
  }
}

const Profile& Profiles::named(std::string_view name) const {
  const auto found = std::ranges::find(all_, name == kDefaultName ? "" : name, &Profile::name);
  if (found != all_.end()) return *found;
  std::vector<std::string_view> names = {kDefaultName};
  for (size_t index = 1; index < all_.size(); ++index) names.push_back(all_[index].name);
  throw Error(Fault::NotFound, "The settings have no profile '{}'; there are: {}", name,
              fmt::join(names, ", "));
}

std::vector<const Profile*> Profiles::chosen(std::string_view name) const {
  if (!name.empty()) return {&named(name)};
  std::vector<const Profile*> every;
  for (const Profile& profile : all_) every.push_back(&profile);
  return every;
}

void Profiles::set_strategy(select::Selector strategy) {
  for (Profile& profile : all_) profile.strategy = strategy;
}

const std::vector<std::string>& strategy_names() {
  // Not selectAverage: a register's master holds only values that somebody entered.
  static const std::vector<std::string> kNames = {"selectFirst", "selectMajority", "selectLongest",
                                                  "selectMostRecent", "selectDistinct"};
  return kNames;
}

select::Selector strategy_named(std::string_view name) {
  const auto& names = strategy_names();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    throw Error(Fault::WrongCall, "The strategy must be one of {}", fmt::join(names, ", "));
  }
  return *select::parse_selector(name);
}

}  // namespace reconciler::merge
