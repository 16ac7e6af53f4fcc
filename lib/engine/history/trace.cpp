#include <set>

#include "engine/common/stored_records.hpp"
#include "engine/history/questions.hpp"
#include "engine/history/time_order.hpp"
#include "messages/history.hpp"
#include "model/batches.hpp"
#include "model/text.hpp"
#include "policy/meanings.hpp"
#include "policy/version_story.hpp"

namespace gmsync {
namespace {

/// Names a row that has the traced value as its label.
struct NamedRow {
    const ArchivedTable* table;
    std::string key;
    /// Says from which times on the key was this row's, or another's that came after it was deleted.
    std::map<WallTime, bool> is_its_key;

    [[nodiscard]] bool has_key_at(WallTime time) const {
        const auto later = is_its_key.upper_bound(time);
        return is_its_key.empty() || (later == is_its_key.begin() ? later : std::prev(later))->second;
    }
};

/// Holds a value that is looked for in one column: the traced one, or the key of a row with that label.
struct SoughtValue : ColumnValue {
    const NamedRow* row = nullptr;
};

bool can_hold(const Column& column, const std::string& value) {
    const bool is_whole_number =
        !value.empty() && value.find_first_not_of("0123456789", value.front() == '-' ? 1 : 0) == std::string::npos;
    return column.type.kind == ValueKind::Text || (column.type.is_exact_number() && is_whole_number);
}

/// Gives the last version of each row that was removed, among those with these keys.
void scan_removals(TableSnapshot& snapshot, const ArchivedTable& table, std::span<const Hash> keys,
                   const std::function<void(HistoryRecord&&)>& sink) {
    constexpr std::size_t keys_of_query = 500;
    in_batches(keys, keys_of_query, [&](std::span<const Hash> some) {
        scan_versions_by_key(snapshot, {.keys = {some.begin(), some.end()}}, [&](std::span<const Version> versions) {
            for (const StoryEntry& entry : story_of(table.state.layout, versions)) {
                if (entry.removed) sink(removal_of(table, *entry.difference.after));
            }
        });
    });
}

/// Gives the records that may have one of these values: versions where there are any, and otherwise rows.
void scan_records(ArchiveReader& archive, const ArchivedTable& table, const std::vector<ColumnValue>& any_equal,
                  const std::function<void(HistoryRecord&&)>& sink) {
    const Layout& layout = table.state.layout;
    const auto snapshot = archive.read(table);
    std::set<RowId> versioned_rows;
    std::set<Hash> closed_keys;
    if (layout.zipper != ZipperState::None) {
        snapshot->history().scan_versions({.order = VersionOrder::Any, .any_equal = any_equal}, [&](Version&& version) {
            if (layout.is_history()) versioned_rows.insert(version.row);
            if (!layout.is_history() && !version.is_open()) closed_keys.insert(version.key);
            sink({.table = &table, .time = version.start, .values = std::move(version.values)});
        });
    }
    scan_removals(*snapshot, table, std::vector(closed_keys.begin(), closed_keys.end()), sink);
    if (layout.zipper == ZipperState::On && !layout.is_history()) return;
    // A history table has rows that went before its zipper began, or that came from a backup.
    snapshot->rows().scan_rows({.any_equal = any_equal}, [&](StoredRow&& row) {
        if (!versioned_rows.contains(row.id)) sink(record_of(table, std::move(row), archive.zone()));
    });
}

NamedRow named_row(ArchiveReader& archive, const ArchivedTable& table, const std::string& key,
                   const std::string& label) {
    const Layout& layout = table.state.layout;
    NamedRow row{&table, key};
    if (layout.zipper == ZipperState::None) return row;
    const VersionFilter filter{.keys = {hash_of_key(layout, key, archive.zone())}};
    scan_versions_by_key(*archive.read(table), filter, [&](std::span<const Version> versions) {
        WallTime added;
        for (const StoryEntry& entry : story_of(layout, versions)) {
            const Version& version = *entry.difference.after;
            if (entry.difference.before == nullptr) added = version.start;
            row.is_its_key[added] |= own_label(table, version.values) == label;
        }
    });
    return row;
}

std::vector<NamedRow> rows_with_label(ArchiveReader& archive, const std::string& label) {
    constexpr std::size_t most_rows = 20;
    std::set<std::pair<const ArchivedTable*, std::string>> keys;
    for (const ArchivedTable* table : archive.names().labelled_tables()) {
        const Layout& layout = table->state.layout;
        const ColumnId first = table->meanings.label.front();
        if (layout.is_history() || !can_hold(layout.columns[first], label)) continue;
        std::vector<ColumnValue> candidates{{first, label}};
        if (table->meanings.label.size() > 1) candidates.push_back({first, label.substr(0, label.rfind(' '))});
        scan_records(archive, *table, candidates, [&](HistoryRecord&& record) {
            const std::optional<std::string>& key = record.values[layout.key.front()];
            if (key && keys.size() <= most_rows && own_label(*table, record.values) == label) keys.emplace(table, *key);
        });
    }
    std::vector<NamedRow> rows;
    if (keys.size() > most_rows) {
        archive.warn(WarningCode::Incomplete, msg::name_too_common(label, most_rows));
        return rows;
    }
    if (keys.size() > 1) archive.warn(WarningCode::Incomplete, msg::name_is_shared(label, keys.size()));
    for (const auto& [table, key] : keys) rows.push_back(named_row(archive, *table, key, label));
    return rows;
}

/// A small number stands for a row only in its own table's key, and in the columns that refer to that table.
std::vector<SoughtValue> sought_in(const ArchivedTable& table, const std::string& value,
                                   std::span<const NamedRow> named, const Zone& zone) {
    const Layout& layout = table.state.layout;
    std::vector<SoughtValue> sought;
    for (const ColumnId id : layout.all_columns()) {
        const bool is_binary = layout.columns[id].type.kind == ValueKind::Binary;
        if (can_hold(layout.columns[id], value)) sought.push_back({{id, value}});
        if (is_binary && value.starts_with("0x")) sought.push_back({typed_value(layout, id, value, zone)});
        const auto reference = table.meanings.references.find(id);
        for (const NamedRow& row : named) {
            const bool refers_to_it =
                reference != table.meanings.references.end() && same_name(reference->second, row.table->name());
            const bool is_its_key = row.table == &table && layout.key.front() == id;
            const bool is_known_to_hold_it = refers_to_it || is_its_key;
            if (is_binary ? is_known_to_hold_it
                          : (is_known_to_hold_it || is_random_id(row.key)) && can_hold(layout.columns[id], row.key))
                sought.push_back({{id, row.key}, &row});
        }
    }
    return sought;
}

bool holds(const HistoryRecord& record, const SoughtValue& wanted) {
    return record.values[wanted.column] == wanted.value &&
           (wanted.row == nullptr || wanted.row->has_key_at(record.time.value_or(end_of_time)));
}

}  // namespace

Answer trace_value(ArchiveReader& archive, const std::string& value, const Question& question) {
    const std::vector<const ArchivedTable*> tables = archive.choose(question.selection);
    archive.check_coverage(tables, question.from, question.to);
    return [&archive, tables, value, named = rows_with_label(archive, value),
            span = span_of(question.from, question.to)](const RecordSink& sink) {
        TimeOrder order;
        for (const ArchivedTable* table : tables) {
            const std::vector<SoughtValue> sought = sought_in(*table, value, named, archive.zone());
            if (sought.empty()) continue;
            scan_records(archive, *table, {sought.begin(), sought.end()}, [&](HistoryRecord&& record) {
                for (const SoughtValue& wanted : sought) {
                    if (holds(record, wanted) && std::ranges::count(record.columns, wanted.column) == 0)
                        record.columns.push_back(wanted.column);
                }
                if (!record.columns.empty() && (!record.time || span.covers(*record.time))) order.add(record);
            });
        }
        order.drain([&](HistoryRecord& record) {
            archive.names().add_names(record);
            sink(record);
        });
    };
}

}  // namespace gmsync
