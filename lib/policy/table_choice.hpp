#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/inventory.hpp"
#include "model/table_state.hpp"

namespace gmsync {

/// Says which tables the user asked for.
struct Selection {
    std::vector<std::string> tables;
    std::vector<TableKind> kinds;
    bool all = false;  ///< undescribed tables too
    bool disabled_too = false;
    bool catalog_too = false;  ///< the catalog's own tables, for a command that needs no source

    /// Tells whether `tables` is empty or names this table. It needs no state, so it also serves a forgotten table.
    [[nodiscard]] bool may_name(const std::string& table) const {
        return tables.empty() ||
               std::ranges::any_of(tables, [&](const std::string& name) { return same_name(name, table); });
    }
};

struct ChosenTable {
    TableSpec spec;  ///< named as the source names it; if inferred, still to be filled from the table's columns
    bool in_source = false;
    bool in_warehouse = false;

    /// A table that exists on neither side is only named by a descriptor, and is skipped.
    [[nodiscard]] bool exists() const { return in_source || in_warehouse; }
};

/// Returns the tables with high priority first, and then by name. It throws Fault::Usage for an unknown name.
std::vector<ChosenTable> choose_tables(const Selection& selection, const Descriptors& descriptors,
                                       std::span<const std::string> source_tables, std::span<const TableState> stored);

/// Returns the source's tables that only `--all` would archive, and that `chosen` leaves out.
std::set<std::string> undescribed_tables(const Descriptors& descriptors, std::span<const std::string> source_tables,
                                         std::span<const TableState> stored, std::span<const ChosenTable> chosen);

/// Chooses among the tables that the warehouse holds, disabled ones too.
std::vector<TableState> choose_archived_tables(Selection selection, std::span<const TableState> stored);

/// Returns the states, and for each table that has lost its own a blank one, so that it can still be chosen.
std::vector<TableState> all_archived_tables(const Inventory& inventory);
std::vector<TableState> usable_tables(const Inventory& inventory);
/// Throws if the table is broken.
void require_usable(const Inventory& inventory, const std::string& table);

/// Looks for the source's exact name, and returns null if the warehouse does not hold that table.
const TableState* find_state(std::span<const TableState> stored, std::string_view table);

/// Returns the descriptor that applies now to a table that was chosen earlier.
TableSpec current_spec(const std::string& table, const Descriptors& descriptors, std::span<const TableState> stored);

/// This is the error for an archived table that the source no longer shows. Fault::Absent says that it was surely
/// dropped.
Error absent_from_source(const std::string& table, Fault fault = Fault::Failed);
/// This is the error for a table that someone has damaged in the warehouse. It names the ways out.
Error damaged_table(const std::string& table, const Message& cause);
/// This is the error for a table that was named to a command that needs its zipper.
Error no_zipper(const std::string& table);
/// This is the error for a table whose first load has to be finished before a command can use it.
Error unfinished_load();

}  // namespace gmsync
