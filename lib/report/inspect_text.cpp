#include <fmt/core.h>

#include <algorithm>

#include "messages/common.hpp"
#include "messages/labels.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/terminal_text.hpp"
#include "report/format/text_table.hpp"
#include "report/inspect_policy.hpp"
#include "report/inspect_report.hpp"

namespace gmsync {
namespace {

constexpr std::size_t most_absent_named = 12;

std::string finding_lines(const InspectedTable& table, Severity least) {
    std::string out;
    for (const InspectFinding& found : table.findings) {
        const bool is_for_reviewer = found.code == InspectCode::SensitiveColumn ||
                                     found.code == InspectCode::NotFiltered ||
                                     found.code == InspectCode::UnmatchedPattern;
        if (found.severity < least && !is_for_reviewer) continue;
        out += printable(tr("{}: {}: {}; {}", label_of(found.severity), table.spec.name, in_words(found.message),
                            in_words(found.remedy))) +
               "\n";
    }
    return out;
}

std::string overview(const Inspection& inspection) {
    TextTable text({{tr("table")},
                    {tr("kind")},
                    {tr("key")},
                    {tr("cursor")},
                    {tr("~rows"), flush_right},
                    {tr("~size"), flush_right},
                    {tr("notes")}});
    for (const InspectedTable& table : inspection.tables) {
        if (!table.schema) continue;
        std::vector<std::string> notes;
        if (!table.spec.enabled) notes.push_back(tr("disabled"));
        if (table.schema->is_view) notes.push_back(tr("view"));
        if (table.needs_all) notes.push_back(tr("undescribed"));
        if (!table.changes.empty()) notes.push_back(tr("columns changed"));
        for (const InspectFinding& found : table.findings) {
            // A small table is compared in full, and needs no index.
            if (found.code == InspectCode::Unindexed && found.severity == Severity::Note) continue;
            const std::string note = replace_all(label_of(found.code), "_", " ");
            if (std::ranges::count(notes, note) == 0) notes.push_back(note);
        }
        text.add({table.spec.name, label_of(table.spec.kind), table.key.empty() ? "-" : shortened(join(table.key), 32),
                  table.cursor.value_or("-"), with_commas(table.schema->estimated_rows),
                  table.schema->estimated_bytes == 0 ? "" : size_words(table.schema->estimated_bytes), listed(notes)});
    }
    const auto is_present = [](const InspectedTable& table) { return table.schema.has_value(); };
    return std::ranges::any_of(inspection.tables, is_present) ? "\n" + text.render() : "";
}

std::string roles_of(const std::string& column, const InspectedTable& table) {
    std::vector<std::string> roles;
    if (std::ranges::count(table.key, column) > 0) roles.push_back(tr("key"));
    if (table.cursor == column) roles.push_back(tr("cursor"));
    if (std::ranges::count(table.watch, column) > 0) roles.push_back(tr("watch"));
    if (table.created == column) roles.push_back(tr_in("column", "created"));
    if (std::ranges::count(table.label, column) > 0) roles.push_back(tr("label"));
    for (const auto& [role, name] : table.roles) {
        if (name == column) roles.push_back(label_of(role));
    }
    if (table.references.contains(column)) roles.push_back(tr("refers to {}", table.references.at(column)));
    if (std::ranges::count(table.excluded, column) > 0) roles.push_back(tr("excluded"));
    return listed(roles);
}

std::string since_last_sync(const InspectedTable& table) {
    if (!table.synced_schema_hash) return tr("never synced");
    return table.changes.empty()
               ? tr("as at the last sync")
               : tr("since the last sync: {}", printable(in_words(msg::verbatim(table.changes_in_words))));
}

std::string particulars(const InspectedTable& table) {
    const Schema& schema = *table.schema;
    const std::string about = schema.comment.empty() ? spoken_description(table.spec.description) : schema.comment;
    std::string out = tr("\n{}{}\n{}{}; schema {}, {}\n\n", printable(schema.table),
                         about.empty() ? "" : tr(": {}", printable(about)),
                         table.zipper ? tr("With a zipper") : tr("Without a zipper"),
                         table.stored_name.empty() || table.stored_name == schema.table
                             ? ""
                             : tr(", stored as {}", printable(table.stored_name)),
                         table.schema_hash, since_last_sync(table));
    TextTable columns(
        {{tr("column")}, {tr("type")}, {tr("null")}, {tr_in("column", "role")}, {tr("policy")}, {tr("comment")}});
    for (const SourceColumn& column : schema.columns) {
        columns.add({column.name, shortened(column.declared, 40), column.nullable ? tr("yes") : tr("no"),
                     roles_of(column.name, table), describe_policy(table, column.name), column.comment});
    }
    out += columns.render();

    TextTable indexes({{tr("index")}, {tr("kind")}, {tr("columns")}});
    for (const Index& index : schema.indexes) indexes.add({index.name, label_of(index.kind), join(index.columns)});
    if (!schema.indexes.empty()) out += "\n" + indexes.render();

    TextTable partitions({{tr("partition")}, {tr("rule")}, {tr("~rows"), flush_right}});
    for (const Partition& part : schema.partitions)
        partitions.add({part.name, part.rule, with_commas(part.estimated_rows)});
    return schema.partitions.empty() ? out : out + "\n" + partitions.render();
}

std::string closing_lines(const Inspection& inspection, Detail detail) {
    const auto count = [&](const auto& test) { return std::ranges::count_if(inspection.tables, test); };
    std::vector<std::string> absent;
    for (const InspectedTable& table : inspection.tables) {
        if (!table.schema) absent.push_back(table.spec.name);
    }
    const auto undescribed = count([](const InspectedTable& table) { return table.schema && table.needs_all; });
    std::string out = count_of(std::ssize(inspection.tables) - std::ssize(absent), "table");
    if (undescribed > 0)
        out += tr(", {} of them undescribed (`gmsync sync --all` takes those too)", with_commas(undescribed));
    if (!absent.empty()) {
        out += tr(".\n{} not in the source, or not granted{}", count_of(std::ssize(absent), "described table"),
                  absent.size() <= most_absent_named ? tr(": {}", printable(listed(absent))) : "");
    }
    if (inspection.unsampled_tables > 0)
        out += tr(".\n{} judged for sensitive columns by name alone; name a table to have its rows sampled",
                  count_of(inspection.unsampled_tables, "table"));
    if (absent.size() == inspection.tables.size())
        return out +
               tr(".\nCheck the account's grants, and the database's name: `gmsync inspect --databases` lists them.\n");
    return out + (detail == Detail::Tables
                      ? tr(".\n`gmsync inspect --table NAME` shows a table's columns, and explains its notes.\n")
                      : tr(".\n"));
}

}  // namespace

std::string inspect_text(const Inspection& inspection, Detail detail) {
    std::string out = tr("{}: {}, where it is {} {}\n{}", printable(inspection.source), printable(inspection.server),
                         to_the_second(inspection.clock), inspection.zone.name(), overview(inspection));
    std::string findings;
    for (const InspectFinding& found : inspection.findings)
        findings +=
            printable(tr("{}: {}; {}", label_of(found.severity), in_words(found.message), in_words(found.remedy))) +
            "\n";
    for (const InspectedTable& table : inspection.tables) {
        if (detail == Detail::Columns && table.schema) out += particulars(table);
        findings += finding_lines(table, detail == Detail::Columns ? Severity::Note : Severity::Warning);
    }
    if (detail == Detail::Tables) out += policy_table(inspection);
    return out + (findings.empty() ? "" : "\n") + findings + masks_to_paste(inspection) + "\n" +
           closing_lines(inspection, detail);
}

std::string databases_text(const std::vector<std::string>& names) {
    TextTable text(std::vector<TextTable::Heading>{{tr("database")}});
    for (const std::string& name : names) text.add({name});
    return text.render();
}

}  // namespace gmsync
