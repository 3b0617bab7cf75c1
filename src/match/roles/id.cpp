#include "roles/traits.hpp"

namespace reconciler::match {

constinit const RoleTraits kIdRole = {
    .name = "id",
    .header = {.whole =
                   "id uid uuid guid recid recordid rowid uniqueid oid idoid rownumber unnamed"},
};

/// What an earlier run added, and where a row came from. A bare "source" may be a flight's.
constinit const RoleTraits kIgnoreRole = {
    .name = "ignore",
    .header = {.whole = "cluster confidence sourcefile sourcesystem sourcename datasource"},
};

}  // namespace reconciler::match
