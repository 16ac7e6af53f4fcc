#include "app/backup_folder.hpp"

#include <regex>

#include "app/registry.hpp"
#include "db/durable_files.hpp"
#include "engine/archive/origins.hpp"
#include "engine/common/advisory_locks.hpp"
#include "messages/recovery.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view damaged_ending = "-damaged.db";

std::string backup_stem(const fs::path& folder, WallTime time) {
    const std::string digits = replace_all(replace_all(to_the_second(time), "-", ""), ":", "");
    return folder / ("gmsync-" + replace_all(digits, " ", "-"));
}

/// Names give the order of the backups, so one that follows another within a second is dated after it.
fs::path new_backup_path(const fs::path& folder, WallTime time, bool is_damaged) {
    using namespace std::chrono_literals;
    for (WallTime later = time, end = time + 1min; later < end; later += 1s) {
        const std::string stem = backup_stem(folder, later);
        if (fs::exists(stem + ".db") || fs::exists(stem + std::string(damaged_ending))) time = later + 1s;
    }
    return backup_stem(folder, time) + std::string(is_damaged ? damaged_ending : ".db");
}

void remove_with_journal(const fs::path& file) {
    fs::remove(file);
    fs::remove(file.string() + "-journal");
}

Origins origins_in(const fs::path& file) {
    const auto backup = open_warehouse(SqliteEndpoint{file}, {});
    return origins_of(*backup, all_archived_tables(backup->integrity().inventory()));
}

/// Lists the other backups of the same archive, newest first. A folder may hold those of several.
std::vector<fs::path> earlier_backups(const ArchiveJob& job, BackupOutcome& outcome) {
    const std::regex backup_name(R"(gmsync-\d{8}-\d{6}(-damaged)?\.db)");
    const Origins ours = origins_in(outcome.file);
    std::vector<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(outcome.file.parent_path())) {
        if (!std::regex_match(file.filename().string(), backup_name) || file == outcome.file) continue;
        // Someone may have made a backup the live warehouse, where it lay.
        std::error_code ignored;
        if (const std::string address = job.warehouse.address();
            fs::equivalent(file, address.substr(address.find(':') + 1), ignored))
            continue;
        try {
            const Origins theirs = origins_in(file);
            if (theirs == ours || share_an_origin(ours, theirs)) files.push_back(file);
        } catch (const Error& error) {
            outcome.warnings.push_back(msg::backup_kept_unread(file.string(), error.message()));
        }
    }
    std::ranges::sort(files, std::greater());
    return files;
}

void remove_oldest(const ArchiveJob& job, std::size_t keep, BackupOutcome& outcome) {
    const auto is_undamaged = [](const fs::path& file) { return !file.string().ends_with(damaged_ending); };
    bool has_undamaged = is_undamaged(outcome.file);
    std::size_t kept = 1;
    for (const fs::path& file : earlier_backups(job, outcome)) {
        if (kept < keep || (is_undamaged(file) && !has_undamaged)) {
            ++kept;
            has_undamaged = has_undamaged || is_undamaged(file);
        } else {
            fs::remove(file);
            outcome.removed.push_back(file);
        }
    }
}

BackupOutcome write_backup(const ArchiveJob& job, const fs::path& folder, const SqlTrace& trace) {
    const WallTime began = job.warehouse.binding().value().zone.wall(host_now());
    const fs::path partial = folder / (".gmsync-" + short_hash(job.warehouse.address()) + ".partial");
    // A backup that was killed has left its file.
    remove_with_journal(partial);
    BackupOutcome outcome;
    try {
        outcome.tables = copy_archive(job, *open_warehouse(SqliteEndpoint{partial}, trace));
    } catch (const Error&) {
        remove_with_journal(partial);
        throw;
    }
    const bool is_damaged = std::ranges::any_of(
        outcome.tables, [](const ArchiveResult& table) { return table.error || !table.damage.empty(); });
    outcome.file = new_backup_path(folder, began, is_damaged);
    fs::rename(partial, outcome.file);
    flush_to_disk(folder);
    return outcome;
}

}  // namespace

BackupOutcome back_up_archive(const ArchiveJob& job, const fs::path& folder, std::size_t keep, const SqlTrace& trace) {
    if (!wait_for_lock(job.warehouse.locks(), "backup", [&](Duration waited) { return waited < job.lock_wait; }))
        throw Error(Fault::Locked, msg::backup_running(job.warehouse.address()));
    try {
        BackupOutcome outcome = write_backup(job, folder, trace);
        remove_oldest(job, keep, outcome);
        return outcome;
    } catch (const fs::filesystem_error& failure) {
        throw Error(Fault::Failed, msg::backup_folder_unusable(failure.path1().string(), failure.code().message()));
    }
}

}  // namespace gmsync
