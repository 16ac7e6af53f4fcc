#include <fmt/core.h>

#include <algorithm>

#include "app/commands/archive_runner.hpp"
#include "app/commands/commands.hpp"
#include "app/registry.hpp"
#include "app/source_guard.hpp"
#include "config/input/duration.hpp"
#include "config/input/typed_text.hpp"
#include "config/input/value_file.hpp"
#include "engine/archive/backfill.hpp"
#include "messages/arguments.hpp"
#include "messages/commands.hpp"
#include "messages/recovery.hpp"
#include "messages/storage_policy.hpp"
#include "policy/masking.hpp"

namespace gmsync {
namespace {

Command check_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto work = [](const Context&, const ArchiveFlags&, const ArchiveJob& job, ArchiveReport& report) {
        report.zone = job.warehouse.binding().value().zone;
        report.recoveries = job.warehouse.integrity().recoveries();
        std::erase_if(report.recoveries,
                      [&](const LoggedOperation& logged) { return !job.selection.may_name(logged.table); });
        return check_archive(job);
    };
    return {"check", "Prove that the archive is whole, and its history is as gmsync left it; needs no source",
            "  gmsync archive check --quiet    exit 3 if not", flags->selection.archived_table_options(),
            archive_runner(flags, ArchiveOperation::Check, work)};
}

Command copy_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto work = [](const Context& context, const ArchiveFlags& given, const ArchiveJob& job,
                         ArchiveReport& report) {
        const Endpoint to = other_endpoint(required(given.argument, "--to", msg::give_new_warehouse()), "--to",
                                           "GMSYNC_TO_PASSWORD", Surroundings::of_this_process());
        const auto destination = open_warehouse(to, context.trace("copy"));
        if (const auto& source = context.settings().source) require_distinct_destination(*source, to);
        report.destination = destination->address();
        const Descriptors descriptors = context.descriptors();
        std::vector<ArchiveResult> tables = copy_archive(job, *destination, &descriptors);
        // A faithful copy of a damaged table is still what was asked for, and `check` finds the damage there too.
        for (ArchiveResult& table : tables) {
            for (const DamageFound& damage : std::exchange(table.damage, {}))
                table.warnings.push_back({WarningCode::Recovery, msg::copied_with_damage(damage.message)});
        }
        return tables;
    };
    return {"copy",
            "Copy the whole warehouse into an empty one of any kind, and compare the two",
            "  gmsync archive copy --to sqlite:/backup/gmsync-2026-03.db\n"
            "  GMSYNC_TO_PASSWORD=... gmsync archive copy --to 'postgresql://gmsync@dw/bi?schema=ods'",
            {{"--to", "URL", "the new warehouse (required): sqlite:PATH, postgresql://... or mysql://...",
              &flags->argument}},
            archive_runner(flags, ArchiveOperation::Copy, work)};
}

Command backfill_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto work = [](const Context& context, const ArchiveFlags& given, const ArchiveJob& job, ArchiveReport&) {
        const auto backup =
            open_source(other_endpoint(required(given.argument, "--from", msg::give_restored_backup()), "--from",
                                       "GMSYNC_FROM_PASSWORD", Surroundings::of_this_process()),
                        context.trace("backup"));
        return backfill_archive(job, context.descriptors(), *backup, *context.source());
    };
    return {"backfill",
            "Add the history rows that only a restored old backup has",
            "  GMSYNC_FROM_PASSWORD=... gmsync archive backfill --from mysql://me@scratch/guandata_2025",
            {{"--from", "URL", "the database that the backup was restored into (required)", &flags->argument},
             {"--table", "NAME", "only this table; repeat it, or give a comma list", &flags->selection.tables},
             {"--dry-run", "", "show what would be added, and write nothing", &flags->dry_run}},
            archive_runner(flags, ArchiveOperation::Backfill, work)};
}

Duration age_to_prune(const std::string& typed) {
    const Duration age = parse_duration(typed, "--older-than");
    // Six months taken for six minutes would drop the whole archive.
    if (const std::string_view text = trim(typed); text.ends_with('m')) {
        throw Error(Fault::Usage, msg::age_ambiguous(text));
    }
    return age;
}

Command prune_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto work = [](const Context&, const ArchiveFlags& given, const ArchiveJob& job, ArchiveReport& report) {
        report.older_than = age_to_prune(required(given.argument, "--older-than", msg::give_age()));
        return prune_archive(job, report.older_than);
    };
    return {"prune", "Drop the gone rows, closed versions and events that are older than you need",
            "  gmsync archive prune --older-than 1825d          what would go\n"
            "  gmsync archive prune --older-than 1825d --yes",
            std::vector<Option>{{"--older-than", "DURATION", "the age from which to drop (required), such as 1825d",
                                 &flags->argument}} +
                flags->consent_options() + flags->selection.archived_table_options(),
            archive_runner(flags, ArchiveOperation::Prune, work)};
}

std::vector<std::string> values_to_erase(const Context& context, const std::string& file) {
    std::vector<std::string> values =
        read_value_file(file, place_of_flag("--value-file", Surroundings::of_this_process()));
    const auto has_separator = [](const std::string& value) {
        return value.find_first_of(",;") != std::string::npos || value.find("，") != std::string::npos;
    };
    if (std::ranges::any_of(values, has_separator)) {
        context.console().warn(msg::value_line_has_separator());
    }
    return values;
}

Command erase_command() {
    const auto flags = std::make_shared<ArchiveFlags>();
    const auto by_policy = std::make_shared<bool>(false);
    const auto work = [by_policy](const Context& context, const ArchiveFlags& given, const ArchiveJob& job,
                                  ArchiveReport& report) {
        if (*by_policy && given.argument) throw Error(Fault::Usage, msg::value_file_and_policy());
        report.is_by_policy = *by_policy;
        for (const Bookmark& bookmark : job.warehouse.export_tracker().bookmarks()) {
            if (bookmark.kind == ReaderKind::Mirror) {
                report.mirrors.insert(bookmark.reader);
            } else {
                report.readers.insert(fmt::format("{} {}", name_of(bookmark.kind), bookmark.reader));
            }
        }
        if (*by_policy) return erase_by_policy(job, context.descriptors());
        return erase_from_archive(
            job, Masker(values_to_erase(context, required(given.argument, "--value-file", msg::give_value_file()))));
    };
    return {"erase",
            "Mask a person's value wherever only the archive still has it, or apply today's policy to the past",
            "  gmsync archive erase --value-file phone.txt          where it is\n"
            "  gmsync archive erase --value-file phone.txt --yes\n"
            "  gmsync archive erase --by-policy --yes               after a change of exclude, columns or mask",
            std::vector<Option>{
                {"--value-file", "FILE", "the values to mask, one a line; - is standard input", &flags->argument},
                {"--by-policy", "", "in place of values, apply today's exclude, columns and mask to all that is stored",
                 by_policy.get()}} +
                flags->consent_options() + flags->selection.archived_table_options(),
            archive_runner(flags, ArchiveOperation::Erase, work)};
}

}  // namespace

Command archive_command() {
    return {.name = "archive",
            .summary = "Look after what is kept: check, backup, restore, reset, forget, copy, backfill, prune, erase",
            .examples = "  gmsync archive check\n  gmsync archive restore --help",
            .subcommands = {check_command(), backup_command(), restore_command(), reset_command(), forget_command(),
                            copy_command(), backfill_command(), prune_command(), erase_command()}};
}

}  // namespace gmsync
