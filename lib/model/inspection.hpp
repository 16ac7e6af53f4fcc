#pragma once

#include <optional>

#include "model/message.hpp"
#include "model/schema.hpp"
#include "model/table_spec.hpp"
#include "model/zone.hpp"

namespace gmsync {

enum class Severity {
    Note,     ///< costs nothing at the table's present size
    Warning,  ///< makes runs slow, or may make them miss something
    Blocker,  ///< the table would fail
};
constexpr auto names(Severity /*tag*/) {
    return std::array{"note", "warning", "blocker"};
}

enum class InspectCode {
    Absent,
    Unreadable,
    BadDescriptor,
    MissingCursor,
    MissingColumn,
    Unindexed,
    NoKey,
    UnenforcedKey,
    NoSnapshots,
    ChangesOften,
    LooksLikeHistory,
    ReplicaLagUnknown,
    ReplicaBehind,
    UnmatchedPattern,
    SensitiveColumn,
    NotFiltered,
    LikelyRenamed,
};
constexpr auto names(InspectCode /*tag*/) {
    return std::array{"absent",         "missing_rights",     "bad_descriptor",
                      "missing_cursor", "missing_column",     "unindexed",
                      "no_key",         "unenforced_key",     "no_snapshots",
                      "changes_often",  "looks_like_history", "replica_lag_unknown",
                      "replica_behind", "unmatched_pattern",  "sensitive_column",
                      "not_filtered",   "likely_renamed"};
}

/// Describes something that would hinder a sync, and its remedy.
struct InspectFinding {
    InspectCode code;
    Severity severity;
    Message message;
    Message remedy;
};

/// One setting of a descriptor that applies to a column.
struct AppliedSetting {
    std::string key;    ///< such as `mask`
    std::string entry;  ///< its pattern or column; empty for a column that `columns` does not list
    std::string value;  ///< the mask, or the values of `only`
    Layer layer;
};

struct SuggestedMask {
    MaskRule rule;
    std::string column;
    bool suits_any_table = false;  ///< the column's name alone calls for it
};

/// Says what a table is, and how it would be synced.
struct InspectedTable {
    TableSpec spec;
    std::optional<Schema> schema;  ///< none if the source does not show it
    bool needs_all = false;        ///< only `--all`, or its name, would sync it
    std::vector<std::string> key;
    std::optional<std::string> cursor;
    std::vector<std::string> watch;
    std::optional<std::string> created;
    std::vector<std::string> excluded;
    std::map<std::string, std::vector<AppliedSetting>> policy;  ///< by column
    std::vector<SuggestedMask> suggested_masks;                 ///< for the columns that look sensitive
    std::string stored_name;
    std::vector<std::string> label;
    std::map<std::string, std::string> references;  ///< by column
    std::map<ReportRole, std::string> roles;
    bool zipper = false;
    std::string schema_hash;
    std::optional<std::string> synced_schema_hash;  ///< none if it was never synced
    std::vector<std::string> changes;               ///< since the last sync
    std::vector<Message> changes_in_words;
    std::int64_t recent_schema_changes = 0;
    std::vector<InspectFinding> findings;
};

struct Inspection {
    std::string source;
    std::string server;  ///< its product and version
    WallTime clock;
    Zone zone;
    std::vector<InspectedTable> tables;
    std::vector<InspectFinding> findings;  ///< those that concern the server, and so every table
    std::int64_t unsampled_tables = 0;     ///< were judged by their columns' names alone
    bool has_all_tables = false;           ///< and not only some that were asked for
};

}  // namespace gmsync
