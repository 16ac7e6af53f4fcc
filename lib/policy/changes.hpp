#pragma once

#include <optional>

#include "model/event.hpp"
#include "policy/pairing.hpp"

// These rules say what a change is.
namespace gmsync {

/// After a change of columns, or during a repair, a row may need work although its content is the same on both sides.
enum class Refresh : std::uint8_t {
    None,
    Fingerprint,  ///< its stored fingerprint is outdated
    Rewrite,      ///< its stored values lack a column, or were altered
    Restore,      ///< someone deleted the stored row, and only its open version is left
};

/// One side of a pair of rows that have the same key.
struct ComparedRow {
    Fingerprint fingerprint;
    Refresh refresh = Refresh::None;
    Presence presence = Presence::Live;
};

/// Both members are set when a new row has reused the key of a stored one.
struct Decision {
    bool stored_row_is_gone = false;
    std::optional<Op> op;  ///< what to do with the source's row; unset if the warehouse has it as it is

    bool operator==(const Decision&) const = default;
};

/// Decides what a source row and the stored row with its key amount to. Either may be missing. `sync`, `follow` and
/// `verify` all ask here, so they cannot disagree on what a change is.
Decision decide(const std::optional<ComparedRow>& source, const std::optional<ComparedRow>& stored, Identity identity,
                TableKind kind);

/// After a change of columns a source row is compared by the shared columns only, and stored with all of them.
Refresh refresh_needed(const Fingerprint& to_store, const Fingerprint& compared, bool column_returned);

/// Tells whether a master or relation table would lose so many rows that a fault at the source is the likelier cause.
bool is_mass_delete(std::int64_t rows_before, std::int64_t rows_after);

/// Everything that follows from an Op. The engine and the warehouses' SQL both read it here.
struct OpTraits {
    bool carries_row = false;  ///< the change comes with the source's values

    bool inserts_row = false;
    bool updates_row = false;
    bool restores_row = false;  ///< the row is inserted if the update finds none
    bool rehashes_row = false;
    bool removes_row = false;  ///< a history row is marked as gone, and any other is deleted

    bool opens_version = false;
    bool closes_version = false;
    bool fills_version = false;  ///< the open version takes the values, and no new one opens
    bool adds_closed_version = false;
    bool rekeys_versions = false;  ///< the row's versions follow it if its key's hash changes

    int live_rows = 0;  ///< what it adds to the table's count of live rows
    /// This is null for an op that readers cannot see, which is not counted and does not raise the table's seq.
    std::int64_t RowCounts::*counted_in = nullptr;
    std::optional<EventKind> event;

    [[nodiscard]] constexpr bool has_version_boundary() const { return opens_version || closes_version; }
};

constexpr OpTraits traits(Op op) {
    // clang-format off
    switch (op) {
    case Op::Insert:
        return {.carries_row = true, .inserts_row = true, .opens_version = true,
                .live_rows = 1, .counted_in = &RowCounts::inserted, .event = EventKind::Create};
    case Op::Update:
        return {.carries_row = true, .updates_row = true, .rehashes_row = true,
                .opens_version = true, .closes_version = true, .rekeys_versions = true,
                .counted_in = &RowCounts::updated, .event = EventKind::Update};
    case Op::Revive:
        return {.carries_row = true, .updates_row = true, .rehashes_row = true, .opens_version = true,
                .live_rows = 1, .counted_in = &RowCounts::inserted, .event = EventKind::Create};
    case Op::Fill:
        return {.carries_row = true, .updates_row = true, .rehashes_row = true,
                .fills_version = true, .rekeys_versions = true,
                .counted_in = &RowCounts::updated, .event = EventKind::Update};
    case Op::Restore:
        return {.carries_row = true, .updates_row = true, .restores_row = true, .rehashes_row = true,
                .fills_version = true, .live_rows = 1, .counted_in = &RowCounts::inserted};
    case Op::Rehash:
        return {.rehashes_row = true, .rekeys_versions = true};
    case Op::Gone:
        return {.removes_row = true, .closes_version = true,
                .live_rows = -1, .counted_in = &RowCounts::gone, .event = EventKind::Delete};
    case Op::Superseded:
        return {.carries_row = true, .adds_closed_version = true};
    }
    // clang-format on
    return {};
}

}  // namespace gmsync
