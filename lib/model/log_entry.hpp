#pragma once

#include <string>
#include <variant>
#include <vector>

#include "model/row_batch.hpp"
#include "model/schema.hpp"

// What a source's change log says. Tables are named by their places in the list that it was asked to watch.
namespace gmsync {

/// A point between two transactions, in words that only its ChangeLog understands. It is stored, and is plain text.
using LogPosition = std::string;

struct WatchedTable {
    std::string table;
    /// All of its columns, in the source's order, as they are at the point where reading goes on.
    std::vector<SourceColumn> columns;
    /// The places among those of the columns to deliver. If empty, its rows are passed over.
    std::vector<std::size_t> wanted;
};

enum class RowAction { Insert, Update, Delete };

/// Some rows of a transaction, whose end is still to come.
struct LoggedRows {
    std::size_t table = 0;
    RowAction action = RowAction::Insert;
    /// Canonical values, just as a Snapshot would give them. An update has two rows: before, then after.
    RowBatch rows;
    Instant committed_at;
};

/// Something happened to a table that the log's rows do not tell.
struct LogNotice {
    enum class Kind {
        Hidden,   ///< rows may have changed unseen: the table has to be read
        Altered,  ///< its columns may be others now, or it may have been created, replaced or dropped
    };
    std::size_t table = 0;
    Kind kind = Kind::Hidden;
    /// If a setting of the source is to blame: which, and what to set it to.
    std::string advice;
};

/// The end of a transaction, or of a stretch of the log that held nothing.
struct LogCommit {
    LogPosition position;  ///< just after it
    Instant time;          ///< as exactly as the log knows; zero if it is no transaction
    std::vector<LogNotice> notices;
    /// Its rows did not take effect, or not all or not yet; a notice tells if and when any did.
    bool voids_rows = false;
};

using LogEntry = std::variant<LoggedRows, LogCommit>;

}  // namespace gmsync
