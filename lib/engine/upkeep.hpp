#pragma once

#include "model/observer.hpp"
#include "policy/table_choice.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// What every `archive` command works with.
struct UpkeepJob {
    Warehouse& warehouse;
    Selection selection;
    Effect effect = Effect::Write;
    Duration lock_wait{0};
    ProgressSink progress;

    /// A table that fails does not stop the others.
    std::vector<UpkeepResult> for_each_table(const std::function<void(const TableState&, UpkeepResult&)>& work) const;
    /// Gives `work` the table under its lock, or in a dry run only a snapshot of it and no load.
    void open(const std::string& table, const std::function<void(TableReader&, Load*)>& work) const;
};

/// Sets gone rows, closed versions and events against what their commits recorded.
std::vector<UpkeepResult> check_archive(const UpkeepJob& job);

/// Drops what has been over for longer than `age`, and records that horizon.
std::vector<UpkeepResult> prune_archive(const UpkeepJob& job, Duration age);

class Masker;
/// Masks a value in all that is not the source's present state, and then rids the database's files of it.
std::vector<UpkeepResult> erase_from_archive(const UpkeepJob& job, const Masker& masker);

/// Copies one snapshot of everything into an empty warehouse, and reads it back. If it throws, that one stays empty.
std::vector<UpkeepResult> copy_archive(const UpkeepJob& job, Warehouse& destination);

}  // namespace gmsync
