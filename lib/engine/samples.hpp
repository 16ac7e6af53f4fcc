#pragma once

#include "engine/held_audit.hpp"
#include "engine/source_rows.hpp"

namespace gmsync {

/// Reads again the few rows that a tally has as samples, to give their keys and the columns that differ. `source`
/// holds the columns of `next`, the layout that the next sync would give the table.
Findings explain(const Tally& tally, TableReader& table, const SourceRows& source, const Layout& next,
                 const Zone& zone);

}  // namespace gmsync
