#pragma once

#include "ports/maintenance.hpp"
#include "warehouses/sql/session.hpp"

// These keep `_gm_runs`, and trim it together with `_gm_removed`, within whatever transaction is open.
namespace gmsync::sql {

/// Records a run. `seq` is the table's after the run, or none if the run committed nothing.
void write_run(const Database& database, const TableResult& result, Instant time, std::optional<std::int64_t> seq);
std::vector<RunPair> read_changing_runs(const Database& database, const std::string& table);
void mask_messages(const Database& database, const std::function<bool(std::string&)>& mask);

LogCounts count_old_logs(const Database& database, const std::string& table, LogLimits limits);
void trim_logs(const Database& database, const std::string& table, LogLimits limits);
void trim_runs_without_table(const Database& database, Instant before);

/// This implements Maintenance::restore_runs().
void restore_runs(const Database& database, WarehouseSnapshot& copy, const std::map<std::string, Instant>& tables);

}  // namespace gmsync::sql
