#include "engine/common/stored_records.hpp"
#include "engine/history/questions.hpp"
#include "engine/history/time_order.hpp"
#include "messages/history.hpp"
#include "model/text.hpp"
#include "policy/meanings.hpp"
#include "policy/privacy/value_masks.hpp"
#include "policy/version_story.hpp"

namespace gmsync {
namespace {

/// A version from before a mask differs from its successor in that column, although the source's value was the same.
bool differs_only_by_mask(const ArchivedTable& table, const RowDifference& difference, ColumnId id) {
    const Column& column = table.state.layout.columns[id];
    const std::optional<std::string>& before = difference.before->values[id];
    if (!column.has_unmasked_values || column.masks.empty() || !before) return false;
    try {
        return ColumnMasker(column.masks, table.spec.mask_key.value, column.name).mask(*before) ==
               difference.after->values[id];
    } catch (const Error&) {
        return false;  // Without the key, nobody can tell.
    }
}

HistoryRecord change_of(const ArchivedTable& table, const RowDifference& difference) {
    const ColumnMeanings& meanings = table.meanings;
    HistoryRecord change{.table = &table,
                         .time = difference.after->start,
                         .op = difference.kind(),
                         .values = difference.after->values,
                         .columns = difference.changed};
    const std::optional<ColumnId> editor = meanings.of(ReportRole::Actor);
    change.actor = difference.before == nullptr && meanings.creator ? meanings.creator : editor;
    if (change.actor && !change.values[*change.actor]) change.actor.reset();
    if (difference.before == nullptr) return change;

    change.before = difference.before->values;
    std::erase_if(change.columns, [&](ColumnId id) { return differs_only_by_mask(table, difference, id); });
    const std::optional<ColumnId> flag = meanings.soft_delete;
    if (!flag || is_soft_deleted(change.before[*flag]) == is_soft_deleted(change.values[*flag])) return change;
    change.op = is_soft_deleted(change.values[*flag]) ? RowChange::Removed : RowChange::Added;
    // Many applications set only the flag, and the last editor is then not to blame.
    if (change.actor && change.before[*change.actor] == change.values[*change.actor]) change.actor.reset();
    return change;
}

void scan_deleted_rows(TableSnapshot& snapshot, const ArchivedTable& table, const TimeSpan& span, const Zone& zone,
                       const std::function<void(HistoryRecord&&)>& sink) {
    if (table.state.gone.count == 0) return;
    snapshot.rows().scan_rows({.gone_reason = GoneReason::Deleted}, [&](StoredRow&& row) {
        HistoryRecord change = record_of(table, std::move(row), zone);
        change.time = change.gone_at;
        change.op = RowChange::Removed;
        if (change.time && span.covers(*change.time)) sink(std::move(change));
    });
}

/// Returns the matches of each table that has their columns, and can hold their values.
std::map<const ArchivedTable*, std::vector<ColumnValue>> matches_by_table(std::vector<const ArchivedTable*>& tables,
                                                                          std::span<const Match> matches,
                                                                          const Zone& zone) {
    std::map<const ArchivedTable*, std::vector<ColumnValue>> by_table;
    for (const ArchivedTable* table : tables) {
        try {
            by_table[table] = typed_values(table->state.layout, matches, zone);
        } catch (const Error&) {
            if (tables.size() == 1) throw;
        }
    }
    if (by_table.empty() && !matches.empty())
        throw Error(Fault::Usage, msg::no_table_has_column(matches.front().column, matches.front().value));
    std::erase_if(tables, [&](const ArchivedTable* table) { return !by_table.contains(table); });
    return by_table;
}

}  // namespace

void scan_changes(ArchiveReader& archive, const ArchivedTable& table, const TimeSpan& span,
                  const std::function<void(HistoryRecord&&)>& sink) {
    const Layout& layout = table.state.layout;
    const auto snapshot = archive.read(table);
    if (layout.is_history()) return scan_deleted_rows(*snapshot, table, span, archive.zone(), sink);
    if (layout.zipper == ZipperState::None) return;
    // Nobody added the rows of the first run at that time, and before the horizon a version's predecessor is gone.
    const std::optional<WallTime> known_after = std::max(table.state.zipper_since, layout.horizon);
    scan_versions_by_key(*snapshot, {.starts_or_ends = span}, [&](std::span<const Version> versions) {
        for (const StoryEntry& entry : story_of(layout, versions)) {
            const Version& version = *entry.difference.after;
            const bool is_known = entry.difference.before != nullptr || version.start > known_after;
            if (is_known && span.covers(version.start)) {
                HistoryRecord change = change_of(table, entry.difference);
                // A restore or a new mask can open a version although nothing happened in the source.
                if (change.op != RowChange::Changed || !change.columns.empty()) sink(std::move(change));
            }
            if (entry.removed && span.covers(version.end)) sink(removal_of(table, version));
        }
    });
}

Answer list_changes(ArchiveReader& archive, const Question& question) {
    std::vector<const ArchivedTable*> tables = archive.choose(question.selection);
    const auto matches = matches_by_table(tables, question.matches, archive.zone());
    std::vector<const ArchivedTable*> versioned;
    std::vector<std::string> unversioned;
    for (const ArchivedTable* table : tables) {
        if (table->state.layout.is_history()) continue;
        table->state.layout.zipper != ZipperState::None ? versioned.push_back(table)
                                                        : unversioned.push_back(table->name());
    }
    archive.check_coverage(versioned, question.from, question.to);
    if (!unversioned.empty()) archive.warn(WarningCode::Incomplete, msg::changes_not_kept(join(unversioned)));

    return [&archive, tables, matches, span = span_of(question.from, question.to)](const RecordSink& sink) {
        TimeOrder order;
        for (const ArchivedTable* table : tables) {
            const std::vector<ColumnValue>& wanted = matches.at(table);
            scan_changes(archive, *table, span, [&](HistoryRecord&& change) {
                if (has_values(change.values, wanted) || (!change.before.empty() && has_values(change.before, wanted)))
                    order.add(change);
            });
        }
        order.drain([&](HistoryRecord& change) {
            archive.names().add_names(change);
            sink(change);
        });
    };
}

}  // namespace gmsync
