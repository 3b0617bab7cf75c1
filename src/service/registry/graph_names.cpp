#include "reconciler/service/registry/graph_names.hpp"

#include <set>

namespace reconciler::service {
namespace {

using NamesByTerm = rdf::TermMap<std::string>;

const rdf::Term kPreferredLabel = rdf::Term::iri("http://www.w3.org/2004/02/skos/core#prefLabel");
const rdf::Term kPlainLabel = rdf::Term::iri("http://www.w3.org/2000/01/rdf-schema#label");

struct OrganisationClass {
  rdf::Term type;
  rdf::Term classification;  ///< A town and its welfare office differ only in this.
};
const std::array<OrganisationClass, 2> kOrganisationClasses = {
    {{rdf::Term::iri("http://data.vlaanderen.be/ns/besluit#Bestuurseenheid"),
      rdf::Term::iri("http://data.vlaanderen.be/ns/besluit#classificatie")},
     {rdf::Term::iri("http://www.w3.org/ns/org#Organization"),
      rdf::Term::iri("http://www.w3.org/ns/org#classification")}}};

/// Read as keys, since all that mentions an organisation is far too much to fetch.
rdf::TermMap<std::set<std::string>> texts_along(store::QuadStore& store, rdf::Terms path,
                                                const rdf::Terms& resources) {
  rdf::TermMap<std::set<std::string>> texts;
  for (const auto& [text, resource] : store.keys_of({.key_path = std::move(path)}, resources))
    texts[resource].insert(text);
  return texts;
}

NamesByTerm labels_of(store::QuadStore& store, const rdf::Terms& resources) {
  NamesByTerm labels;
  for (const rdf::Term& predicate : {kPreferredLabel, kPlainLabel}) {
    for (const auto& [resource, texts] : texts_along(store, {predicate}, resources))
      labels.try_emplace(resource, *texts.begin());
  }
  return labels;
}

/// By the literal of their uuid.
NamesByTerm organisation_names(store::QuadStore& store, const merge::Profile& profile,
                               rdf::Terms uuids) {
  merge::sort_unique(uuids);
  NamesByTerm names;
  for (const auto& [type, classification] : kOrganisationClasses) {
    const auto found = store.find_keys({.type = type, .key_path = {profile.identity}}, uuids);
    rdf::Terms organisations;
    for (const merge::KeyedPerson& keyed : found) organisations.push_back(keyed.person);
    merge::sort_unique(organisations);
    const NamesByTerm labels = labels_of(store, organisations);
    auto kinds = texts_along(store, {classification, kPreferredLabel}, organisations);
    for (const auto& [uuid, organisation] : found) {
      const auto label = labels.find(organisation);
      if (label == labels.end()) continue;
      std::set<std::string>& kind = kinds[organisation];
      std::erase_if(kind, [&](const auto& it) { return label->second.find(it) != it.npos; });
      names.try_emplace(rdf::Term::literal(uuid),
                        (kind.size() == 1 ? *kind.begin() + ' ' : "") + label->second);
    }
  }
  return names;
}

}  // namespace

std::vector<GraphName> name_graphs(store::QuadStore& store, const merge::Profile& profile,
                                   const rdf::Terms& graphs) {
  std::vector<GraphName> named;
  rdf::Terms uuids;
  for (const rdf::Term& graph : graphs) {
    const std::string_view owner = profile.organisation_of(graph);
    named.push_back({std::string(owner.substr(owner.rfind('/') + 1))});
    if (!owner.empty()) uuids.push_back(rdf::Term::literal(named.back().organisation));
  }
  NamesByTerm own = labels_of(store, graphs);
  NamesByTerm owners = organisation_names(store, profile, std::move(uuids));
  for (size_t index = 0; index < graphs.size(); ++index) {
    auto& [organisation, name] = named[index];
    name = own[graphs[index]];
    if (name.empty()) name = owners[rdf::Term::literal(organisation)];
  }
  return named;
}

}  // namespace reconciler::service
