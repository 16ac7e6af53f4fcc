#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/column_type.hpp"
#include "model/table_spec.hpp"

namespace gmsync {

/// This is a column's index in Layout::columns. Columns are never removed, so it is permanent.
using ColumnId = std::size_t;

enum class ColumnState {
    Live,
    Dropped,    ///< no longer read: the source dropped it, or the descriptor excludes it
    Preserved,  ///< holds the old values of a dropped column that the source added again
};
constexpr auto names(ColumnState /*tag*/) {
    return std::array{"live", "dropped", "keepsake"};
}

/// Marks the last commit and the last event from before a column was first hashed.
struct HashedAfter {
    std::int64_t seq = 0;
    std::int64_t offset = 0;

    bool operator==(const HashedAfter&) const = default;
};

struct Column {
    std::string source_name;
    std::string name;      ///< in the table
    std::string zip_name;  ///< in the zipper and the views
    ColumnState state = ColumnState::Live;
    std::string declared;  ///< the source's type, in its own words
    ColumnType type;       ///< holds every type that the column has had
    ColumnType stored;     ///< the warehouse's type, which lags behind `type` while a widening is blocked
    std::string comment;
    std::optional<ColumnId> preserves;
    std::int64_t added_in_seq = 0;
    std::vector<std::string> earlier_names;  ///< in the source

    ColumnMasks masks;                 ///< apply to the live rows, and to all that is written from now on
    bool has_unmasked_values = false;  ///< older records were stored without those masks
    std::optional<HashedAfter> hashed_after;
    bool is_emptied = false;  ///< `archive erase --by-policy` has removed all its values

    bool operator==(const Column&) const = default;
};

enum class ZipperState { None, On, Paused };
constexpr auto names(ZipperState /*tag*/) {
    return std::array{"none", "on", "paused"};
}

/// Describes how one source table is stored in the warehouse.
struct Layout {
    std::string table;  ///< in the source
    std::string name;   ///< in the warehouse
    int version = 1;    ///< counts changes of the source's columns
    TableKind kind = TableKind::Master;
    std::string comment;
    std::vector<Column> columns;
    std::vector<ColumnId> key;        ///< empty if the whole row is the key
    std::optional<ColumnId> created;  ///< history: tells a reused key from a changed row
    std::optional<ColumnId> age;      ///< history: says how old a row is; `created` where there is one
    bool key_has_changed = false;
    ZipperState zipper = ZipperState::None;
    std::optional<WallTime> horizon;          ///< older gone rows and closed versions have been pruned
    std::vector<std::string> filter_columns;  ///< those that `only` goes by
    bool is_view = false;                     ///< in the source

    /// Equal rows of a keyless table share a key, and rows that another key once told apart may too.
    [[nodiscard]] bool may_share_keys() const { return key.empty() || key_has_changed; }
    [[nodiscard]] bool is_history() const { return kind == TableKind::History; }
    [[nodiscard]] std::string zip_name() const { return name + "_zip"; }
    [[nodiscard]] std::string increment_name() const { return name + "_di"; }
    [[nodiscard]] std::string daily_full_name() const { return name + "_df"; }

    /// Tells whether the daily increment lists rows by the day of their creation, and not versions.
    [[nodiscard]] bool has_increment_of_rows() const { return is_history() && zipper != ZipperState::On; }
    /// Lists the columns that a sync reads and writes, in the order that its batches have them.
    [[nodiscard]] std::vector<ColumnId> live_columns() const;
    [[nodiscard]] std::vector<ColumnId> all_columns() const;
    /// Returns the key or, for a keyless table, the live columns.
    [[nodiscard]] std::vector<ColumnId> identifying_columns() const { return key.empty() ? live_columns() : key; }
    /// Finds a column by its name in the source, in any letter case.
    [[nodiscard]] std::optional<ColumnId> find(std::string_view source_name) const;

    bool operator==(const Layout&) const = default;
};

/// Records a table's columns, from one change of them to the next.
struct SchemaVersion {
    int version = 1;
    std::vector<std::string> changes;
    std::vector<Column> columns;
    Instant since;
    std::int64_t seq = 0;
};

/// Says which names a warehouse cannot take.
struct NameRules {
    std::size_t max_bytes = SIZE_MAX;
    std::size_t max_characters = SIZE_MAX;
    bool has_mysql_limits = false;  ///< no character beyond U+FFFF, and no blank at the end
    std::vector<std::string> reserved_columns;
    std::vector<std::string> reserved_table_prefixes;
};

}  // namespace gmsync
