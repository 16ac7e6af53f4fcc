#include "report/archive_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "messages/labels.hpp"
#include "messages/recovery.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "model/verification.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/terminal_text.hpp"
#include "report/format/text_table.hpp"
#include "report/recovery_lines.hpp"

namespace gmsync {
namespace {

struct Figure {
    std::string heading;
    const char* member;
    std::int64_t value;
};

std::vector<Figure> figures_of(ArchiveOperation action, const ArchiveResult& table) {
    const RecordCounts& counts = table.counts;
    const Figure rows{tr("rows"), "rows", counts.rows};
    const Figure gone_rows{tr("gone rows"), "gone_rows", counts.rows};
    const Figure versions{tr("versions"), "versions", counts.versions};
    const Figure closed_versions{tr("closed versions"), "closed_versions", counts.versions};
    const Figure events{tr("events"), "events", counts.events};
    switch (action) {
    case ArchiveOperation::Check: return {gone_rows, closed_versions, events};
    case ArchiveOperation::Prune:
        return {gone_rows,
                closed_versions,
                events,
                {tr_in("archive", "runs"), "runs", table.trimmed.runs},
                {tr("removals"), "removals", table.trimmed.removals}};
    case ArchiveOperation::Copy:
    case ArchiveOperation::Backup:
    case ArchiveOperation::Forget: return {rows, versions, events};
    case ArchiveOperation::Restore:
        return {rows,
                versions,
                events,
                {tr("dropped"), "dropped", table.dropped.rows + table.dropped.versions + table.dropped.events}};
    case ArchiveOperation::Reset:
        return {{tr("lost rows"), "rows", counts.rows},
                {tr("lost versions"), "versions", counts.versions},
                {tr("lost events"), "events", counts.events}};
    case ArchiveOperation::Erase:
        return {rows, versions, events, {tr("still in the source"), "live_rows", table.live.rows}};
    case ArchiveOperation::AcceptSource:
    case ArchiveOperation::Acknowledge:
    case ArchiveOperation::Undo:
    case ArchiveOperation::Backfill: break;
    }
    return {{tr("read"), "read", table.read},
            {tr("added"), "added", counts.rows},
            {tr("updated"), "updated", table.updated},
            {tr("gaps closed"), "gaps_closed", table.gaps_closed}};
}

std::string archive_status(const ArchiveResult& table) {
    return std::string(table.damage.empty() ? name_of(table.status) : "damaged");
}

/// A table that could not be read has no figures, and a reset counts the loss only when it is done.
bool has_figures(const ArchiveReport& report, const ArchiveResult& table) {
    return table.status == RunStatus::Ok &&
           std::ranges::count(table.damage, Damage::ObjectMissing, &DamageFound::code) == 0 &&
           !(report.action == ArchiveOperation::Reset && report.effect == Effect::DryRun);
}

/// A restore or an erasure usually touches one table of many, which rows of zeros would hide.
bool has_something_to_show(const ArchiveReport& report, const ArchiveResult& table) {
    if (report.action != ArchiveOperation::Restore && report.action != ArchiveOperation::Erase) return true;
    return table.status != RunStatus::Ok || table.is_changed || !table.damage.empty() ||
           std::ranges::any_of(figures_of(report.action, table),
                               [](const Figure& figure) { return figure.value != 0; });
}

template <typename Test>
std::vector<std::string> tables_where(const ArchiveReport& report, const Test& test) {
    std::vector<std::string> names;
    for (const ArchiveResult& table : report.tables) {
        if (test(table)) names.push_back(printable(table.table));
    }
    return names;
}

/// Names the commands that lead out of the damage, or is empty if there is none.
std::string way_out(const ArchiveReport& report) {
    const auto damaged = tables_where(
        report, [](const ArchiveResult& table) { return !table.damage.empty() && !table.is_system_table; });
    const auto lost = tables_where(report, [](const ArchiveResult& table) { return table.is_system_table; });
    std::vector<std::string> lines;
    if (!lost.empty()) lines.push_back(tr("Run `gmsync sync`, which makes {} again.", listed(lost)));
    if (!damaged.empty() && report.action == ArchiveOperation::Restore) {
        lines.push_back(
            tr("The copy did not hold all that was lost. Restore from a newer one, or accept the rest of the loss "
               "with\n`gmsync archive reset --table {} --yes`.",
               join(damaged, ",")));
    } else if (!damaged.empty()) {
        lines.push_back(tr("Something other than gmsync has written to the archive;\n{}.",
                           in_words(msg::restore_or_reset(join(damaged, ",")))));
    }
    return join(lines, "\n");
}

std::string recovery_verdict(const ArchiveReport& report, RecordCounts total) {
    const bool done = report.effect == Effect::Write;
    const auto changed = tables_where(report, [](const ArchiveResult& table) { return table.is_changed; });
    if (changed.empty())
        return report.action == ArchiveOperation::Restore ? tr("Nothing was put back.")
                                                          : tr("There was nothing to accept or remove.");
    if (report.action == ArchiveOperation::Forget) {
        return in_paragraph(std::array{done ? tr("Removed {}, with {}.", listed(changed), describe(total))
                                            : tr("Would remove {}, with {}.", listed(changed), describe(total)),
                                       tr("Unless its descriptor has \"enabled\": false, a sync loads it afresh.")});
    }
    if (report.action == ArchiveOperation::Reset) {
        return done ? tr("Accepted {} as it is. That goes on record for good. Run `gmsync sync` now.", listed(changed))
                    : tr("Would accept {} as it is. That goes on record for good.", listed(changed));
    }
    RecordCounts dropped;
    for (const ArchiveResult& table : report.tables) dropped += table.dropped;
    if (!done) {
        return dropped.any() ? tr("Would put back {}, and drop {}.", describe(total), describe(dropped))
                             : tr("Would put back {}.", describe(total));
    }
    return in_paragraph(std::array{dropped.any()
                                       ? tr("Put back {}, and dropped {}.", describe(total), describe(dropped))
                                       : tr("Put back {}.", describe(total)),
                                   tr("Run `gmsync sync` now, for what has changed since the copy.")});
}

std::string sealed_records(RecordCounts counts) {
    return tr("{}, {} and {}", count_of(counts.rows, "gone row"), count_of(counts.versions, "closed version"),
              count_of(counts.events, "event"));
}

/// Ends the verdict of a dry run that would have changed something.
std::string awaiting_yes(const std::string& verdict) {
    return in_paragraph(std::array{verdict, tr("Nothing was changed; add --yes to do it, which cannot be undone.")});
}

std::string erase_verdict(const ArchiveReport& report, RecordCounts total) {
    const bool done = report.effect == Effect::Write;
    if (!total.any()) return tr("No stored value needed to be changed.");
    if (!report.is_by_policy) {
        return done ? tr("Masked the value in {}.", describe(total))
                    : awaiting_yes(tr("Would mask the value in {}.", describe(total)));
    }
    return done ? tr("Applied the policy to {}. Backups that were made before still hold the old values.",
                     describe(total))
                : awaiting_yes(tr("Would apply the policy to {}.", describe(total)));
}

std::string archive_verdict(const ArchiveReport& report) {
    RecordCounts total;
    for (const ArchiveResult& table : report.tables) total += table.counts;
    const bool done = report.effect == Effect::Write;
    const std::string advice = way_out(report);
    const auto and_advice = [&](const std::string& verdict) {
        return advice.empty() ? verdict : verdict + "\n" + advice;
    };
    const auto copied = [&] {
        return tr("Copied {} to {}, where they read back the same.", describe(total), printable(report.destination));
    };
    switch (report.action) {
    case ArchiveOperation::Check:
        return advice.empty() ? tr("{} are as gmsync left them.", sealed_records(total)) : advice;
    case ArchiveOperation::Copy:
        if (std::ranges::count(report.tables, RunStatus::Failed, &ArchiveResult::status) > 0) return copied();
        return copied() + "\n" + tr("To sync there from now on, set \"warehouse\" to it.");
    case ArchiveOperation::Backup:
        if (report.removed_backups.empty()) return and_advice(copied());
        return and_advice(copied() + "\n" + tr("Removed {}.", printable(listed(report.removed_backups))));
    case ArchiveOperation::Restore:
    case ArchiveOperation::Reset:
    case ArchiveOperation::Forget: {
        const bool awaits_yes = !done && std::ranges::any_of(report.tables, &ArchiveResult::is_changed);
        const std::string verdict = recovery_verdict(report, total);
        return and_advice(awaits_yes ? awaiting_yes(verdict) : verdict);
    }
    case ArchiveOperation::Prune:
        return done ? tr("Dropped {} older than {}.", sealed_records(total), describe(report.older_than))
                    : awaiting_yes(
                          tr("Would drop {} older than {}.", sealed_records(total), describe(report.older_than)));
    case ArchiveOperation::Erase: return erase_verdict(report, total);
    case ArchiveOperation::AcceptSource:
    case ArchiveOperation::Acknowledge:
    case ArchiveOperation::Undo:
    case ArchiveOperation::Backfill: break;
    }
    return done ? tr("Added {} that only the backup had.", count_of(total.rows, "row"))
                : tr("This was a dry run. It would add {} that only the backup had.", count_of(total.rows, "row"));
}

Json damage_json(const DamageFound& mismatch) {
    return Json::object({{"code", mismatch.code}, {"message", in_words(mismatch.message)}});
}

std::string failures_line(const ArchiveReport& report) {
    const auto failed = std::ranges::count(report.tables, RunStatus::Failed, &ArchiveResult::status);
    if (failed == 0) return "";
    return tr("That leaves out {} that failed; deal with the error, and run this again.\n", count_of(failed, "table"));
}

}  // namespace

std::string archive_text(const ArchiveReport& report) {
    std::vector<TextTable::Heading> headings{{tr("table")}, {tr("status")}};
    for (const Figure& figure : figures_of(report.action, {})) headings.push_back({figure.heading, flush_right});
    TextTable text(headings);
    std::string notes;
    for (const ArchiveResult& table : report.tables) {
        std::vector<std::string> cells{table.table,
                                       table.damage.empty() ? label_of(table.status) : label_of(Verdict::Damaged)};
        for (const Figure& figure : figures_of(report.action, table)) {
            if (has_figures(report, table)) cells.push_back(with_commas(figure.value));
        }
        if (has_something_to_show(report, table)) text.add(std::move(cells));
        for (const DamageFound& found : table.cleared)
            notes += printable(tr("{}, as found: {}", table.table, in_words(found.message))) + "\n";
        for (const DamageFound& mismatch : table.damage)
            notes += printable(tr("{}: {}", table.table, in_words(mismatch.message))) + "\n";
        if (!table.columns.empty())
            notes += printable(tr("{}: the policy reaches {}", table.table, listed(table.columns))) + "\n";
        if (table.live.rows == 0) continue;
        notes += printable(tr("{}: the source still has it in {}, in {}{}; change that there, sync, and erase again",
                              table.table, count_of(table.live.rows, "live row"), listed(table.live.columns),
                              table.live.sample_keys.empty() ? "" : tr(" ({})", listed(table.live.sample_keys)))) +
                 "\n";
    }
    for (const std::string& reader : report.readers)
        notes += tr("{} may have been given it, and is out of reach", printable(reader)) + "\n";
    for (const std::string& mirror : report.mirrors)
        notes += tr("{} keeps whatever it was given until the next export to it", printable(mirror)) + "\n";
    const auto is_shown = [&](const ArchiveResult& table) { return has_something_to_show(report, table); };
    return (std::ranges::any_of(report.tables, is_shown) ? text.render() + "\n" : "") + notes +
           archive_verdict(report) + "\n" + failures_line(report) + recovery_lines(report.recoveries, report.zone);
}

std::string archive_json(const ArchiveReport& report) {
    const auto describe_table = [&](const ArchiveResult& table) {
        Json::Members members{{"table", table.table}, {"status", archive_status(table)}};
        for (const Figure& figure : figures_of(report.action, table)) members.emplace_back(figure.member, figure.value);
        if (report.action == ArchiveOperation::Check || report.action == ArchiveOperation::Backup ||
            is_recovery(report.action))
            members.emplace_back("findings", Json::array(table.damage, damage_json));
        if (is_recovery(report.action)) {
            members.emplace_back("changed", table.is_changed);
            members.emplace_back("found_before", Json::array(table.cleared, damage_json));
        }
        if (report.action == ArchiveOperation::Erase) {
            members.emplace_back("live_columns", table.live.columns);
            members.emplace_back("live_keys", table.live.sample_keys);
        }
        members.emplace_back("warnings", warnings_json(table.warnings));
        members.emplace_back("error", error_json(table.error));
        return Json::object(members);
    };
    Json::Members members{{"dry_run", report.effect == Effect::DryRun},
                          {"tables", Json::array(report.tables, describe_table)}};
    if (report.action == ArchiveOperation::Copy) members.emplace_back("destination", report.destination);
    if (report.action == ArchiveOperation::Check)
        members.emplace_back("recoveries", recoveries_json(report.recoveries, report.zone));
    if (report.action == ArchiveOperation::Backup) {
        members.emplace_back("file", report.destination);
        members.emplace_back("removed", report.removed_backups);
    }
    if (report.action == ArchiveOperation::Erase) {
        members.emplace_back("exports", std::vector(report.readers.begin(), report.readers.end()));
        members.emplace_back("mirrors", std::vector(report.mirrors.begin(), report.mirrors.end()));
    }
    return json_document(std::move(members));
}

}  // namespace gmsync
