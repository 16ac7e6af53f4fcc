#include "app/backup_folder.hpp"
#include "app/commands/archive_runner.hpp"
#include "app/registry.hpp"
#include "app/source_guard.hpp"
#include "config/input/environment.hpp"
#include "engine/archive/recovery/recovery.hpp"
#include "messages/recovery.hpp"

namespace gmsync {
namespace {

StateClues state_clues(const Context& context) {
    return {
        context.descriptors(), [&context](const std::string& name) {
            return open_source(context.settings().warehouse, context.trace("warehouse"))->describe({&name, 1}).at(0);
        }};
}

/// A restore may create the warehouse, so it needs the guard that a sync has.
std::unique_ptr<Warehouse> warehouse_to_restore(const Context& context) {
    try {
        std::unique_ptr<Warehouse> warehouse = context.warehouse();
        if (warehouse->binding()) return context.existing_warehouse();
        if (const auto& source = context.settings().source)
            require_distinct_databases(*source, context.settings().warehouse);
        return warehouse;
    } catch (const LostBinding&) {
        return context.warehouse();
    }
}

std::unique_ptr<Warehouse> warehouse_to_reset(const Context& context) {
    try {
        return context.existing_warehouse();
    } catch (const LostBinding&) {
        const Settings& settings = context.settings();
        if (!settings.timezone) throw;
        std::unique_ptr<Warehouse> warehouse = context.warehouse();
        warehouse->integrity().assume({address_of(context.source_endpoint()), *settings.timezone});
        return warehouse;
    }
}

/// A backup is usually named by its path, as the shell completes it.
Endpoint copy_endpoint(const std::string& typed) {
    const bool is_path = typed.find(':') == std::string::npos;
    Endpoint copy = other_endpoint(is_path ? "sqlite:" + typed : typed, "--from", "GMSYNC_FROM_PASSWORD",
                                   Surroundings::of_this_process());
    const auto* file = std::get_if<SqliteEndpoint>(&copy);
    if (std::error_code ignored; file != nullptr && std::filesystem::is_directory(file->path, ignored))
        throw Error(Fault::Usage, msg::backup_is_folder());
    return copy;
}

Option named_tables_option(ArchiveFlags& flags) {
    return {"--table", "NAME", "the table (required); repeat it, or give a comma list", &flags.selection.tables};
}

void require_named_tables(const ArchiveJob& job) {
    if (job.selection.tables.empty()) throw Error(Fault::Usage, msg::name_one_table());
}

}  // namespace

Command backup_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto keep = std::make_shared<std::optional<std::string>>();
    const auto work = [keep](const Context& context, const ArchiveFlags& given, const ArchiveJob& job,
                             ArchiveReport& report) {
        const std::filesystem::path folder = place_of_flag("--dir", Surroundings::of_this_process())
                                                 .resolve(required(given.argument, "--dir", msg::give_backup_folder()));
        BackupOutcome backup =
            back_up_archive(job, folder, whole_number(keep->value_or("7"), "--keep", 1), context.trace("backup"));
        for (const Message& warning : backup.warnings) context.console().warn(warning);
        report.destination = backup.file.string();
        report.removed_backups.assign(backup.removed.begin(), backup.removed.end());
        return std::move(backup.tables);
    };
    return {"backup",
            "Write a verified SQLite copy of the whole warehouse, and drop the oldest ones",
            "  gmsync archive backup --dir /backup/gmsync --quiet    from cron; exit 3 if the archive is damaged",
            {{"--dir", "DIR", "the folder for gmsync-TIME.db (required), best on another disk", &flags->argument},
             {"--keep", "N", "how many backups to keep (default 7); the last undamaged one always stays", keep.get()}},
            archive_runner(flags, ArchiveOperation::Backup, work)};
}

Command restore_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto replace = std::make_shared<bool>(false);
    const auto work = [replace](const Context& context, const ArchiveFlags& given, const ArchiveJob& job,
                                ArchiveReport&) {
        const auto copy = open_warehouse(copy_endpoint(required(given.argument, "--from", msg::give_backup())),
                                         context.trace("copy"));
        return restore_archive(job, state_clues(context), *copy, *replace ? RestoreMode::Replace : RestoreMode::Merge);
    };
    return {"restore", "Put back from a backup what the warehouse has lost, and keep what it has gained",
            "  gmsync archive restore --from sqlite:/backup/gmsync/gmsync-20260301-024500.db          what would come "
            "back\n"
            "  gmsync archive restore --from sqlite:/backup/gmsync/gmsync-20260301-024500.db --yes",
            std::vector<Option>{
                {"--from", "URL", "the backup, or any copy of this archive (required)", &flags->argument},
                {"--table", "NAME", "only this table; repeat it, or give a comma list", &flags->selection.tables},
                {"--replace", "", "go back to the copy's state, and drop what was archived since", replace.get()}} +
                flags->consent_options(),
            archive_runner(flags, ArchiveOperation::Restore, work, warehouse_to_restore)};
}

Command reset_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto work = [](const Context& context, const ArchiveFlags&, const ArchiveJob& job, ArchiveReport&) {
        require_named_tables(job);
        return reset_tables(job, state_clues(context));
    };
    return {"reset", "With no backup: accept what is left of a table, record the loss, and let syncs go on",
            "  gmsync archive reset --table audit_log          what would be accepted\n"
            "  gmsync archive reset --table audit_log --yes",
            std::vector{named_tables_option(*flags)} + flags->consent_options(),
            archive_runner(flags, ArchiveOperation::Reset, work, warehouse_to_reset)};
}

Command forget_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto work = [](const Context&, const ArchiveFlags&, const ArchiveJob& job, ArchiveReport&) {
        require_named_tables(job);
        return forget_tables(job);
    };
    return {"forget", "Remove a table and all its history from the archive",
            "  gmsync archive forget --table old_log          what would go\n"
            "  gmsync archive forget --table old_log --yes",
            std::vector{named_tables_option(*flags)} + flags->consent_options(),
            archive_runner(flags, ArchiveOperation::Forget, work)};
}

}  // namespace gmsync
