#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

#include "model/enum_names.hpp"
#include "model/time.hpp"

namespace gmsync {

/// A 128-bit hash, in the two halves that a warehouse stores. Only the first half of a key is indexed.
struct Hash {
    std::int64_t first = 0;
    std::int64_t second = 0;

    auto operator<=>(const Hash&) const = default;
};

/// Reduces a row to what a comparison needs: one hash of its key, and one of all its values.
struct Fingerprint {
    static constexpr WallTime undated = WallTime::min();

    Hash key;
    Hash content;
    /// This is when a history row was created. It is no optional, as millions of fingerprints are spilled to disk.
    WallTime born = undated;

    [[nodiscard]] std::optional<WallTime> birth() const { return born == undated ? std::nullopt : std::optional(born); }
    bool operator==(const Fingerprint&) const = default;
};

using RowId = std::int64_t;

/// The fingerprint that the warehouse stores beside a row, with that row's `_gm_id`.
struct StoredFingerprint {
    RowId id = 0;
    Fingerprint fingerprint;
};

/// Holds what is needed to find a row or a version through its index.
struct RowLocator {
    std::int64_t key = 0;  ///< the first half of its key's hash
    RowId id = 0;
};

enum class Presence { Live, Gone };

enum class GoneReason : std::uint8_t { Deleted, Purged, Backfill, Rewound, Filtered };
constexpr auto names(GoneReason /*tag*/) {
    return std::array{"deleted", "purged", "backfill", "rewound", "filtered"};
}

enum class Op : std::uint8_t {
    Insert,
    Update,
    Revive,   ///< a gone row is back in the source
    Fill,     ///< the same row gets values for new columns, and no new version
    Restore,  ///< a row that someone deleted from the warehouse, whose version is still open
    Rehash,   ///< the values stay, but a change of columns or key has outdated the fingerprint
    Gone,
    /// A later update in the same batch has replaced this one, so all that is left of it is a closed version.
    Superseded,
};

/// Describes the first version of a row that was stored before its zipper began.
struct FirstVersion {
    StoredFingerprint row;
    WallTime start;
    RowId version_id = 0;
};

/// Says where a key's versions stand.
struct LastVersion {
    WallTime boundary;   ///< the last time at which one started or ended
    RowId open_row = 0;  ///< the row of an open one, if there is any
    WallTime open_since;
};

/// Says what to do to one row. policy/changes.hpp decides on it, and says what each Op entails.
struct Change {
    Op op = Op::Insert;
    GoneReason reason = GoneReason::Deleted;
    bool takes_key = false;  ///< a new row has reused the key of one that is gone
    std::uint32_t row = 0;   ///< its index in the batch, if the op carries a row
    /// If an earlier change of the same batch wrote the row, this is that change's `row`, and stands in for `id`.
    std::optional<std::uint32_t> replaces;
    RowId id = 0;
    std::int64_t stored_key = 0;         ///< the first half of the key hash that the row has so far
    Fingerprint fingerprint;             ///< the one that it has from now on
    WallTime boundary;                   ///< when the op opens or closes a version
    RowId version_id = 0;                ///< the id of the version that it opens
    std::optional<WallTime> closed_at;   ///< when the version that it closes ends, if that is not at `boundary`
    std::optional<WallTime> open_since;  ///< the start of the row's open version, which spares a search for it
};

}  // namespace gmsync
