#pragma once

#include "ports/warehouse.hpp"

// The seals of what a table holds now, to set against those in its state.
namespace gmsync {

Seal measure_gone_rows(TableReader& table);
/// Of the versions that commit `seq` closed, or of all.
Seal measure_closed_versions(TableReader& table, std::optional<std::int64_t> seq = std::nullopt);

/// Of just the rows that these changes name.
Seal measure_gone_rows(TableReader& table, std::span<const Change> changes, Op op);
Seal measure_closed_versions(TableReader& table, std::span<const Change> changes, std::int64_t seq);

/// Of those among them that are sealed.
Seal seal_of_gone(std::span<const StoredRow> rows);
Seal seal_of_closed(std::span<const Version> versions);

/// None if the two agree. `noun` is what they count.
std::optional<std::string> describe_breach(Seal recorded, Seal actual, std::string_view noun);

/// Reshapes a table whose sealed values may be spelled otherwise afterwards, and moves its seals by just as much:
/// whatever was amiss before still shows.
void reshape_keeping_seals(Load& load, const Layout& wanted, TableState& state);

}  // namespace gmsync
