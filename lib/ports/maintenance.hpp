#pragma once

#include "ports/warehouse.hpp"

// These ports work on a warehouse as a whole, and serve only the archive jobs.
namespace gmsync {

/// Reads every table and the system tables in one transaction. Only one TableSnapshot of it may live at a time.
class WarehouseSnapshot {
public:
    virtual ~WarehouseSnapshot() = default;

    virtual std::vector<TableState> tables() = 0;
    virtual std::unique_ptr<TableSnapshot> read(const std::string& table) = 0;
    /// Names the system tables whose rows mean the same in every warehouse, and so can be copied as they are.
    [[nodiscard]] virtual std::vector<std::string> system_tables() const = 0;
    virtual void scan_system_table(const std::string& name, const BatchSink& sink) = 0;
};

/// Fills a new warehouse in one transaction. A table's own commit shows nothing before this one commits.
class WarehouseBuilder : public WarehouseSnapshot {
public:
    virtual std::unique_ptr<TableTransaction> begin(const std::string& table) = 0;
    virtual void put_system_rows(const std::string& name, const RowBatch& rows) = 0;
    virtual void commit() = 0;
};

class Maintenance {
public:
    virtual ~Maintenance() = default;

    virtual std::unique_ptr<WarehouseSnapshot> read_whole() = 0;
    /// Throws Fault::Usage if there is already anything in the warehouse's place.
    virtual std::unique_ptr<WarehouseBuilder> make_whole(const Binding& binding, Duration lock_wait) = 0;
    /// Adds the copy's runs that are missing here, for each of these tables from the given time on.
    virtual void restore_runs(WarehouseSnapshot& copy, const std::map<std::string, Instant>& tables,
                              Duration lock_wait) = 0;
    /// Removes the earlier runs of tables that were never loaded, except the last of each.
    virtual void trim_runs_without_table(Instant before, Duration lock_wait) = 0;
    /// Rewrites the errors and warnings of past runs. `mask` returns whether it changed a text.
    virtual void mask_messages(const std::function<bool(std::string&)>& mask, Duration lock_wait) = 0;
    /// Overwrites the space in the database's files that removed rows of these tables and the system tables have left.
    virtual void scrub(std::span<const Layout> tables, Duration lock_wait) = 0;
};

}  // namespace gmsync
