#include "report/verify_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "messages/common.hpp"
#include "messages/labels.hpp"
#include "messages/recovery.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/terminal_text.hpp"
#include "report/format/text_table.hpp"

namespace gmsync {
namespace {

constexpr std::array row_damage{Damage::Missing, Damage::Extra, Damage::Different};

std::string in_words(Damage damage, const Finding& finding) {
    const std::string rows = count_of(finding.count, "row");
    const std::string versions = count_of(finding.count, "version");
    switch (damage) {
    case Damage::Missing: return tr("{} missing from the warehouse", rows);
    case Damage::Extra: return tr("{} that no run put there", rows);
    case Damage::Different: return tr("{} with other values than were read", rows);
    case Damage::NoOpenVersion: return tr("{} without an open version", rows);
    case Damage::WrongOpenVersion:
        return tr("{} with other values than were read", count_of(finding.count, "open version"));
    case Damage::StrayOpenVersion: return tr("{} without a row", count_of(finding.count, "open version"));
    case Damage::OverlappingVersions: return tr("{} overlapping an earlier one", versions);
    case Damage::MalformedVersion: return tr("{} whose dp, dt and times disagree", versions);
    case Damage::GoneRowsAltered:
    case Damage::ClosedVersionsAltered:
    case Damage::EventsAltered:
    case Damage::SystemRowsAltered:
    case Damage::ObjectMissing: break;
    }
    return finding.detail ? in_words(*finding.detail) : "";
}

std::int64_t count_damage(const Findings& findings, Damage first, Damage last) {
    std::int64_t count = 0;
    for (const auto& [damage, finding] : findings) count += damage >= first && damage <= last ? finding.count : 0;
    return count;
}

std::string sample_line(const Sample& sample) {
    std::vector<std::string> key;
    for (const auto& [column, value] : sample.key) key.push_back(column + "=" + value.value_or("NULL"));
    return "    " + shortened(printable(join(key)), 100) +
           (sample.columns.empty() ? "" : tr(" differs in {}", printable(listed(sample.columns)))) + "\n";
}

std::string repair_outcome(const Verification& table, Damage damage) {
    if (!table.remaining) return "";
    if (!table.remaining->contains(damage)) return tr(" (repaired)");
    const std::int64_t left = table.remaining->at(damage).count;
    return left < table.count(damage) ? tr(" ({} not repaired)", with_commas(left)) : tr(" (not repaired)");
}

std::string details(const Verification& table) {
    std::string out;
    for (const auto& [damage, finding] : table.found) {
        out += fmt::format("  {}{}\n", in_words(damage, finding), repair_outcome(table, damage));
        for (const Sample& sample : finding.samples) out += sample_line(sample);
    }
    for (const auto& [damage, finding] : table.remaining.value_or(Findings())) {
        if (!table.found.contains(damage)) out += tr("  {} (after the repair)\n", in_words(damage, finding));
    }
    if (!table.pending_schema_changes.empty()) {
        out += tr("  the next sync will follow: {}\n",
                  printable(in_words(msg::verbatim(table.pending_schema_changes_in_words))));
    }
    return out.empty() ? out : "\n" + printable(table.table) + "\n" + out;
}

std::string advice(std::span<const Verification> tables) {
    const auto any = [&](const auto& test) { return std::ranges::any_of(tables, test); };
    const auto is_mendable = [](const Verification& table) {
        return !table.remaining && count_damage(table.found, Damage::Missing, Damage::MalformedVersion) > 0;
    };
    std::vector<std::string> beyond_repair;
    for (const Verification& table : tables) {
        const bool is_lasting = table.remaining && !table.error
                                    ? !table.remaining->empty()
                                    : count_damage(table.found, Damage::GoneRowsAltered, Damage::ObjectMissing) > 0;
        if (is_lasting) beyond_repair.push_back(table.table);
    }
    std::string out;
    if (any([](const Verification& table) { return table.verdict == Verdict::Unsynced; }))
        out += tr("An unsynced table has no copy yet. `gmsync sync` loads it.\n");
    if (any([](const Verification& table) { return table.pending > 0 && table.verdict != Verdict::Unsynced; })) {
        out +=
            tr("Pending rows have changed in the source since the last run. `gmsync sync --full` takes them all in.\n");
    }
    if (any(is_mendable)) out += tr("`gmsync verify --repair` mends live rows and open versions from the source.\n");
    if (!beyond_repair.empty())
        out += tr("What the source lacks can only come back from a backup: {}.\n",
                  printable(in_words(msg::restore_or_reset(join(beyond_repair, ",")))));
    return out;
}

Json findings_json(const Findings& findings) {
    const auto sample_json = [](const Sample& sample) {
        return Json::object(
            {{"key", Json::object({sample.key.begin(), sample.key.end()})}, {"columns", sample.columns}});
    };
    return Json::array(findings, [&](const auto& entry) {
        return Json::object({{"code", entry.first},
                             {"count", entry.second.count},
                             {"message", in_words(entry.first, entry.second)},
                             {"samples", Json::array(entry.second.samples, sample_json)}});
    });
}

}  // namespace

std::string verify_text(std::span<const Verification> tables) {
    std::vector<TextTable::Heading> headings{{tr("table")}, {tr("status")}};
    for (const std::string& title :
         {tr("rows"), tr("missing"), tr("extra"), tr("different"), tr("history"), tr("pending")})
        headings.push_back({title, flush_right});
    TextTable text(headings);
    std::string below;
    std::map<Verdict, std::int64_t> verdicts;
    for (const Verification& table : tables) {
        ++verdicts[table.verdict];
        if (table.verdict == Verdict::Skipped) continue;
        std::vector<std::string> cells{table.table, label_of(table.verdict)};
        if (table.verdict != Verdict::Failed && table.count(Damage::ObjectMissing) == 0) {
            cells.push_back(with_commas(table.source_rows));
            for (const Damage damage : row_damage) cells.push_back(with_commas(table.count(damage)));
            const std::int64_t history =
                count_damage(table.found, Damage::NoOpenVersion, Damage::ClosedVersionsAltered);
            cells.insert(cells.end(), {history == 0 ? label_of(Verdict::Ok) : count_of(history, "fault"),
                                       with_commas(table.pending)});
        }
        text.add(std::move(cells));
        below += details(table);
    }
    std::vector<std::string> outcomes;
    for (const auto& [verdict, count] : verdicts) outcomes.push_back(tr_in("tally", "{} {}", count, label_of(verdict)));
    return tr("{}{}\n{}: {}\n{}", text.render(), below, count_of(std::ssize(tables), "table"), in_clauses(outcomes),
              advice(tables));
}

std::string verify_json(std::span<const Verification> tables) {
    const auto describe_table = [](const Verification& table) {
        Json::Members members{{"table", table.table}, {"status", table.verdict}, {"rows", table.source_rows}};
        for (const Damage damage : row_damage) members.emplace_back(name_of(damage), table.count(damage));
        members.insert(members.end(), {{"pending", table.pending},
                                       {"pending_schema_changes", table.pending_schema_changes},
                                       {"findings", findings_json(table.found)},
                                       {"remaining", table.remaining ? findings_json(*table.remaining) : Json()},
                                       {"error", error_json(table.error)}});
        return Json::object(members);
    };
    return json_document({{"tables", Json::array(tables, describe_table)}});
}

}  // namespace gmsync
