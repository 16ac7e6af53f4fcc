#include "engine/sync/source_checks.hpp"

#include <algorithm>

#include "engine/common/policy_snapshot.hpp"
#include "engine/common/source_probes.hpp"
#include "engine/compare/source_rows.hpp"
#include "messages/sync.hpp"
#include "messages/trust.hpp"
#include "model/text.hpp"
#include "policy/backfilling.hpp"
#include "policy/source_trust.hpp"
#include "policy/table_choice.hpp"

namespace gmsync {
namespace {

/// A larger table is judged by this many of its first keys.
constexpr std::int64_t most_keys_compared = 2000;
/// A table whose keys cannot be read in order is read whole, if it has no more rows than this.
constexpr std::int64_t most_rows_read_for_keys = 50'000;
constexpr std::size_t most_tables_compared = 8;
constexpr std::size_t most_tables_dated = 50;

bool has_text_keys(const Layout& layout) {
    const auto is_text = [&](ColumnId id) {
        const ValueKind kind = layout.columns[id].type.kind;
        return kind == ValueKind::Text || kind == ValueKind::Binary;
    };
    return layout.kind == TableKind::Master && std::ranges::any_of(layout.key, is_text);
}

std::int64_t keys_to_compare(const TableState& table) {
    return std::min(table.live_rows, most_keys_compared);
}

/// Returns the table's identifying columns, or none if one is missing, masked, or has another type now.
std::vector<const SourceColumn*> unchanged_key(const Layout& layout, const Schema& schema) {
    std::vector<const SourceColumn*> key;
    for (const ColumnId id : layout.identifying_columns()) {
        const SourceColumn* column = schema.find(layout.columns[id].source_name);
        if (column == nullptr || column->declared != layout.columns[id].declared || !column->masks.empty()) return {};
        key.push_back(column);
    }
    return key;
}

std::vector<Hash> read_keys(Snapshot& snapshot, const TableState& table, const Zone& zone) {
    const std::vector<const SourceColumn*> key = unchanged_key(table.layout, snapshot.schema());
    if (key.empty()) return {};
    std::optional<Page> page;
    for (const Index& index : snapshot.schema().indexes) {
        const bool is_key = index.is_ordered && std::ranges::equal(index.columns, key, {}, {}, &SourceColumn::name);
        if (is_key && table.live_rows > most_keys_compared) page = Page{&index, {}, most_keys_compared};
    }
    if (!page && table.live_rows > most_rows_read_for_keys) return {};

    Throttle unlimited;
    const JobContext context{zone, Budget(), unlimited};
    const SourceRows rows(snapshot, reading_only(table.layout, key), context, 0);
    Fingerprinter fingerprinter(FingerprintSpec{rows.columns()}, rows.columns(), zone);
    std::vector<Hash> keys;
    rows.read_page(page, [&](RowBatch&& batch) {
        for (const Fingerprint& row : fingerprinter.compute_all(batch)) {
            if (std::ssize(keys) < most_rows_read_for_keys) keys.push_back(row.key);
        }
    });
    return keys;
}

/// Returns nothing for a table that tells nothing of the site: one that is empty, unreadable, or has another key now.
std::optional<KeyMatch> match_keys(Source& source, Warehouse& warehouse, const TableState& table, const Zone& zone) {
    const std::string& name = table.layout.table;
    try {
        const std::vector<Hash> keys = read_keys(*open_under_policy(source, table.spec, zone), table, zone);
        if (keys.empty()) return std::nullopt;
        const std::int64_t matching = std::ssize(warehouse.read(name)->rows().lookup(Presence::Live, keys));
        const std::int64_t compared = keys_to_compare(table);
        // A table that was read whole is scaled to the size of a sample, so that one large table cannot outvote the
        // rest.
        const bool is_whole = std::ssize(keys) != most_keys_compared;
        return KeyMatch{name, is_whole ? matching * compared / table.live_rows : matching, compared,
                        has_text_keys(table.layout)};
    } catch (const Error& error) {
        if (!is_unreadable_table(error)) throw;
        return std::nullopt;
    } catch (const std::exception&) {
        // The table's own sync will meet this again, and fail alone.
        return std::nullopt;
    }
}

struct DataAge {
    enum class Kind { Older, Alike, Newer };
    Kind kind = Kind::Alike;
    std::optional<Message> evidence;
};

DataAge compare_age(Source& source, const TableState& table, const Zone& zone) {
    const WallTime archived = table.checkpoint.newest.value();
    const std::string& cursor = table.spec.cursor.value();
    const auto snapshot = source.open(table.layout.table);
    const auto newest =
        newest_stamp(*snapshot, cursor, zone.wall(snapshot->clock().now) + std::chrono::seconds(1), zone);
    if (!newest || *newest == archived) return {};
    if (*newest < archived)
        return {DataAge::Kind::Older,
                msg::table_ends_earlier(table.layout.table, format_time(*newest), format_time(archived))};
    // A restored site that is at work again has newer rows. Its history still has a hole where the archive's ends.
    if (table.layout.created && table.layout.created == table.layout.find(cursor)) {
        const auto before = newest_stamp(*snapshot, cursor, archived + Duration(1), zone);
        if (before && *before < archived)
            return {DataAge::Kind::Older, msg::table_lacks_newest_row(table.layout.table, format_time(archived))};
    }
    return {DataAge::Kind::Newer};
}

}  // namespace

SourceClock trusted_clock(SourceClock reading, Warehouse& warehouse, bool force, std::vector<Warning>& warnings) {
    const Instant host = host_now();
    if (reading.now - host <= most_clock_lead) return reading;
    const Instant warehouse_now = warehouse.clock();
    if (reading.now - warehouse_now <= most_clock_lead) return reading;

    const auto shown = [](Instant time) { return to_the_second(as_utc_wall(time)); };
    const Message clocks = msg::clock_ahead(shown(reading.now), shown(host), shown(warehouse_now));
    if (!force) throw Error(Fault::Failed, clocks.with_advice(msg::set_clock_or_force()));
    if (std::ranges::count(warnings, WarningCode::ClockAhead, &Warning::code) == 0)
        warnings.push_back({WarningCode::ClockAhead, clocks.with_advice(msg::going_by_host_clock())});
    if (auto& applied_to = reading.replication.applied_to) *applied_to -= reading.now - host;
    reading.now = host;
    return reading;
}

void require_same_site(Source& source, std::span<const std::string> source_tables, Warehouse& warehouse,
                       std::span<const TableState> archived, const Zone& zone) {
    std::vector<const TableState*> tables;
    for (const TableState& table : archived) {
        if (!table.layout.is_history() && table.live_rows > 0 && !table.checkpoint.loading &&
            std::ranges::count(source_tables, table.layout.table) > 0)
            tables.push_back(&table);
    }
    if (tables.size() < 2) return;
    // A table that changed lately holds the site's own rows, and not only those that came with the product.
    std::ranges::stable_sort(tables, std::greater(), [](const TableState* table) {
        return std::tuple(has_text_keys(table->layout), table->live_rows >= 10, table->checkpoint.newest,
                          keys_to_compare(*table));
    });
    tables.resize(std::min(tables.size(), most_tables_compared));

    std::vector<KeyMatch> matches;
    for (const TableState* table : tables) {
        const std::optional<KeyMatch> match = match_keys(source, warehouse, *table, zone);
        if (!match) continue;
        matches.push_back(*match);
        if (rules_out_another_site(matches)) return;
    }
    if (!is_another_site(matches)) return;

    std::ranges::sort(matches, {}, [](const KeyMatch& match) { return std::pair(-match.compared, match.table); });
    std::vector<Message> counts;
    for (const KeyMatch& match : matches)
        counts.push_back(msg::keys_matching(with_commas(match.matching), with_commas(match.compared), match.table));
    throw Error(Fault::Usage, msg::another_site(source.address(), counts).with_advice(msg::check_or_accept_site()));
}

OlderData find_older_data(Source& source, std::span<const std::string> source_tables,
                          std::span<const TableState> archived, const Zone& zone) {
    std::vector<const TableState*> tables;
    for (const TableState& table : archived) {
        if (table.checkpoint.newest && table.spec.cursor && std::ranges::count(source_tables, table.layout.table) > 0)
            tables.push_back(&table);
    }
    // The tables that changed last are those in which a backup differs first.
    std::ranges::stable_sort(tables, std::greater(), [](const TableState* table) { return table->checkpoint.newest; });
    tables.resize(std::min(tables.size(), most_tables_dated));

    OlderData older;
    for (const TableState* table : tables) {
        try {
            const DataAge age = compare_age(source, *table, zone);
            older.tables += (age.kind == DataAge::Kind::Older ? 1 : 0) - (age.kind == DataAge::Kind::Newer ? 1 : 0);
            if (!older.evidence) older.evidence = age.evidence;
        } catch (const Error& error) {
            if (!is_unreadable_table(error)) throw;
        }
    }
    return older;
}

void DataAgeCheck::run(Source& source, Warehouse& warehouse, const Zone& zone) {
    const std::lock_guard lock(mutex_);
    const std::string server = source.clock().replication.server;
    if (server_ == server) return;
    result_ = find_older_data(source, source.tables(), warehouse.tables(), zone);
    server_ = server;
}

std::optional<OlderData> DataAgeCheck::result_for(const ReplicationState& server) const {
    const std::lock_guard lock(mutex_);
    return server_ == server.server ? std::optional(result_) : std::nullopt;
}

}  // namespace gmsync
