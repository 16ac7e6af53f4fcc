#pragma once

#include "model/table_state.hpp"

// These types hold the answers of `history`.
namespace gmsync {

/// Says what a table's columns mean, as its descriptor gives it or as it is inferred.
struct ColumnMeanings {
    std::vector<ColumnId> label;                 ///< these name a row, joined by a space
    std::map<ColumnId, std::string> references;  ///< as in TableSpec, with the declared foreign keys
    std::map<ReportRole, ColumnId> roles;        ///< of a master table, only the Actor, who changed a row last
    std::optional<ColumnId> object_name;         ///< history: holds the name of its Object
    std::optional<ColumnId> creator;
    std::optional<ColumnId> soft_delete;
    std::optional<ColumnId> stamp;     ///< moves with every change
    std::vector<std::string> missing;  ///< the descriptor names these, and the table lacks them

    [[nodiscard]] std::optional<ColumnId> of(ReportRole role) const {
        return roles.contains(role) ? std::optional(roles.at(role)) : std::nullopt;
    }
};

struct ArchivedTable {
    TableState state;
    TableSpec spec;  ///< as it is today
    ColumnMeanings meanings;

    [[nodiscard]] const std::string& name() const { return state.layout.table; }
};

/// Gives, for each column that holds the key of another row, that row's label.
using ColumnNames = std::map<ColumnId, std::string>;

/// One row, version or change in an answer.
struct HistoryRecord {
    const ArchivedTable* table = nullptr;
    std::optional<WallTime> time;
    RowChange op = RowChange::Added;
    Values values;
    Values before;                  ///< set for a change that has both sides
    std::vector<ColumnId> columns;  ///< those that changed, or that hold the traced value
    std::optional<ColumnId> actor;
    std::optional<WallTime> gone_at;
    std::string gone_reason;

    std::string label;
    ColumnNames names;
    ColumnNames names_before;
};

using RecordSink = std::function<void(const HistoryRecord&)>;

}  // namespace gmsync
