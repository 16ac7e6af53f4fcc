#include "warehouses/sql/reading.hpp"

#include <fmt/core.h>

#include <set>

#include "db/quoting.hpp"
#include "model/text.hpp"
#include "warehouses/sql/export_ranges.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/row_codec.hpp"

namespace gmsync::sql {
namespace {

std::string history_clauses(const Dialect& dialect, const RowFilter& filter) {
    std::string sql;
    if (const auto& born = filter.born) {
        sql = fmt::format(" AND t._gm_created >= {} AND t._gm_created <= {}", dialect.boundary(born->from),
                          dialect.boundary(born->to));
        if (filter.is_few_days)
            sql += fmt::format(" AND {} BETWEEN '{}' AND '{}'", indexed_day("_gm_created", dialect),
                               format_date(born->from), format_date(born->to));
    }
    if (filter.gone_reason) sql += " AND t._gm_gone_reason = " + quote_text(name_of(*filter.gone_reason));
    if (filter.is_oldest_first) sql += " ORDER BY t._gm_created IS NULL, t._gm_created, t._gm_id";
    return filter.limit > 0 ? fmt::format("{} LIMIT {}", sql, filter.limit) : sql;
}

}  // namespace

std::string may_have_values(const Database& database, const Layout& layout, Part part,
                            std::span<const ColumnValue> equal, std::span<const ColumnValue> any_equal) {
    const auto is_lagging = [&](const ColumnValue& value) {
        return layout.columns[value.column].stored != layout.columns[value.column].type;
    };
    const auto comparisons = [&](std::span<const ColumnValue> values) {
        std::vector<std::string> all;
        for (const ColumnValue& value : values) {
            const Column& column = layout.columns[value.column];
            const auto literal =
                is_lagging(value) ? std::nullopt : database.dialect.literal(column.stored, value.value, database.zone);
            if (literal) all.push_back(fmt::format("t.{} = {}", quote_name(name_in(part, column)), *literal));
        }
        return all;
    };
    std::string condition;
    for (const std::string& comparison : comparisons(equal)) condition += " AND " + comparison;
    if (any_equal.empty() || std::ranges::any_of(any_equal, is_lagging)) return condition;
    std::vector<std::string> ways = comparisons(any_equal);
    ways.emplace_back("t._gm_raw IS NOT NULL");
    return condition + " AND (" + join(ways, " OR ") + ")";
}

Values read_row(Record& row, std::size_t first, const Layout& layout, std::span<const ColumnId> columns,
                const Zone& zone) {
    Values values(layout.columns.size());
    auto id = columns.begin();
    read_values(row, first, layout, columns, zone, [&](Cell cell) { values[*id++] = cell; });
    return values;
}

std::string Reading::fingerprint_columns(Hashes hashes) const {
    return fmt::format("t._gm_id, {}, {}",
                       hashes == Hashes::Read ? "t._gm_key, t._gm_key2, t._gm_hash, t._gm_hash2" : "0, 0, 0, 0",
                       layout_.is_history() ? "t._gm_created" : "NULL");
}

StoredFingerprint Reading::read_fingerprint(Record& row) const {
    StoredFingerprint stored{row.integer(0), {{row.integer(1), row.integer(2)}, {row.integer(3), row.integer(4)}}};
    if (layout_.is_history()) stored.fingerprint.born = read_boundary(row, 5).value_or(Fingerprint::undated);
    return stored;
}

std::string Reading::is_present(Presence presence, std::string_view column) const {
    if (!layout_.is_history()) return presence == Presence::Live ? "1 = 1" : "1 = 0";
    return fmt::format("t.{} IS {}NULL", column, presence == Presence::Live ? "" : "NOT ");
}

std::string rows_of(const Dialect& dialect, const std::string& table, std::span<const Hash> keys) {
    if (keys.empty()) return dialect.table(table) + " AS t";
    std::set<std::int64_t> distinct;
    for (const Hash key : keys) distinct.insert(key.first);
    std::vector<std::string> numbers;
    for (const std::int64_t number : distinct) numbers.push_back(std::to_string(number));
    return dialect.rows_by_key(table, join(numbers, ","));
}

void Reading::scan_fingerprints(const std::function<void(const StoredFingerprint&)>& sink) const {
    database_.session.stream(
        fmt::format("SELECT {} FROM {} AS t WHERE {}", fingerprint_columns(), database_.dialect.table(layout_.name),
                    is_present(Presence::Live, "_gm_gone_at")),
        [&](Record& row) { sink(read_fingerprint(row)); });
}

void Reading::scan_values(Presence presence, std::span<const ColumnId> columns, const ValueBatchSink& sink) const {
    constexpr std::size_t first_value = 6;
    std::vector<StoredFingerprint> stored;
    const BatchSink deliver = [&](RowBatch&& values) {
        sink(values, stored);
        stored.clear();
    };
    BatchBuilder batches(columns.size(), BatchLimit(), deliver);
    database_.session.stream(fmt::format("SELECT {}, {} FROM {} AS t WHERE {}", fingerprint_columns(),
                                         name_list(data_fields(Part::Rows, layout_, columns) + raw_field, "t."),
                                         database_.dialect.table(layout_.name), is_present(presence, "_gm_gone_at")),
                             [&](Record& row) {
                                 stored.push_back(read_fingerprint(row));
                                 read_values(row, first_value, layout_, columns, database_.zone,
                                             [&](Cell cell) { batches.add(cell); });
                                 batches.end_row();
                             });
    batches.finish();
}

void Reading::scan_rows(const RowFilter& filter, const std::function<void(StoredRow&&)>& sink) const {
    const bool looks_up_live = filter.presence == Presence::Live && !filter.keys.empty();
    const std::string from = fmt::format(
        "{} WHERE {} AND {}{}{}", rows_of(database_.dialect, layout_.name, filter.keys),
        filter.presence ? is_present(*filter.presence, looks_up_live ? "_gm_gone_reason" : "_gm_gone_at") : "1 = 1",
        in_export_range(database_.dialect, layout_, Part::Rows, filter.range),
        may_have_values(database_, layout_, Part::Rows, filter.equal, filter.any_equal),
        history_clauses(database_.dialect, filter));
    scan_selected(fmt::format("SELECT {} FROM {}", select_list(filter.columns), from), filter.columns, sink);
}

std::string Reading::select_list(std::span<const ColumnId> wanted) const {
    const std::vector<ColumnId> all = layout_.all_columns();
    return fmt::format("{}, t._gm_seq, {}, {}", fingerprint_columns(wanted.empty() ? Hashes::Read : Hashes::Zero),
                       layout_.is_history() ? "t._gm_gone_at, t._gm_gone_reason" : "NULL, NULL",
                       name_list(data_fields(Part::Rows, layout_, wanted.empty() ? all : wanted) + raw_field, "t."));
}

void Reading::scan_selected(const std::string& select, std::span<const ColumnId> wanted,
                            const std::function<void(StoredRow&&)>& sink) const {
    constexpr std::size_t first_value = 9;
    const std::vector<ColumnId> all = layout_.all_columns();
    const std::span<const ColumnId> columns = wanted.empty() ? all : wanted;
    database_.session.stream(select, [&](Record& row) {
        const auto [id, fingerprint] = read_fingerprint(row);
        StoredRow stored{id, fingerprint, row.integer(6)};
        if (const Cell time = row.value(7, plain_text))
            stored.tombstone = Tombstone{parse_instant(*time).value_or(Instant())};
        if (stored.tombstone) stored.tombstone->reason = row.value(8, plain_text).value_or("");
        stored.values = read_row(row, first_value, layout_, columns, database_.zone);
        sink(std::move(stored));
    });
}

std::vector<StoredFingerprint> Reading::lookup(Presence presence, std::span<const Hash> keys) const {
    if (keys.empty()) return {};
    const std::set<Hash> wanted(keys.begin(), keys.end());
    std::vector<StoredFingerprint> found;
    // Asking for the reason, which has no index, keeps a planner from preferring the index of live rows.
    database_.session.stream(
        fmt::format("SELECT {} FROM {} WHERE {}", fingerprint_columns(), rows_of(database_.dialect, layout_.name, keys),
                    is_present(presence, "_gm_gone_reason")),
        [&](Record& row) {
            if (const StoredFingerprint stored = read_fingerprint(row); wanted.contains(stored.fingerprint.key))
                found.push_back(stored);
        });
    return found;
}

}  // namespace gmsync::sql
