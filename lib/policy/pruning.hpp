#pragma once

#include "model/table_state.hpp"
#include "model/value.hpp"
#include "model/version.hpp"

// These rules say what `archive prune` removes. It never touches a live row or an open version.
namespace gmsync {

/// Returns when a row was created, unless what passes for that time may be packed digits or an id.
inline std::optional<WallTime> believable_birth(const Fingerprint& row, const TableState& state) {
    if (!state.has_dated_rows()) return std::nullopt;
    const bool is_believable =
        row.born >= earliest_epoch_stamp || state.layout.columns[*state.layout.age].type.is_dated();
    return is_believable ? row.birth() : std::nullopt;
}

/// A gone row's age counts from its creation or, if it is undated, from when it was found gone.
inline bool is_pruned(const StoredRow& row, const TableState& state, WallTime horizon, const Zone& zone) {
    return row.tombstone && believable_birth(row.fingerprint, state).value_or(zone.wall(row.tombstone->time)) < horizon;
}

inline bool is_pruned(const Version& version, WallTime horizon) {
    return !version.is_open() && version.end < horizon;
}

}  // namespace gmsync
