#pragma once

#include "app/alerts.hpp"
#include "app/arguments.hpp"
#include "engine/sync/sync.hpp"
#include "report/sync_report.hpp"

namespace gmsync {

/// `sync`, `zipper` and `follow` all run a sync, so they share these options and the functions below.
struct SyncFlags {
    SelectionFlags selection;
    bool full = false;
    bool dry_run = false;
    bool accept_deletes = false;
    bool accept_source = false;
    bool force = false;
    std::optional<std::string> jobs;
    std::optional<std::string> max_rows_per_second;

    std::vector<Option> options();
    [[nodiscard]] SyncRequest request(const Context& context, AlertSubject subject = AlertSubject::Sync) const;
};

/// The ports set `age` if the run creates the warehouse.
SyncPorts sync_ports(const Context& context, ArchiveAge& age);
/// Has `status` show at once that a run has failed before its first table, unless the warehouse is the cause.
void log_failed_start(const Context& context, const Alerts& alerts, const SyncRequest& request, const Error& error);
/// Prints the report, and returns `outcome`, or a failure if the source had none of the tables.
ExitCode present_sync(const Context& context, const SyncReport& report, ExitCode outcome);
/// Runs the sync, and tells the user how it went.
ExitCode run_sync(const Context& context, const SyncRequest& request, SyncReport::Subject subject);

}  // namespace gmsync
