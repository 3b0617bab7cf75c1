#include "roles/traits.hpp"

namespace reconciler::match {

constinit const RoleTraits kIdRole = {
    .name = "id",
    .header = {.whole =
                   "id uid uuid guid recid recordid rowid uniqueid oid idoid rownumber unnamed"},
};

constinit const RoleTraits kIgnoreRole = {
    .name = "ignore", .header = {.whole = "cluster confidence"},  // What an earlier run added.
};

}  // namespace reconciler::match
