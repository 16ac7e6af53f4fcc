#include <fmt/core.h>

#include <algorithm>

#include "contract/adapters.hpp"
#include "contract/rows.hpp"
#include "messages/common.hpp"
#include "policy/changes.hpp"
#include "policy/checksum.hpp"
#include "ports/record_editor.hpp"
#include "support/wait.hpp"

namespace gmsync::contract {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using Ids = std::vector<RowId>;

const Binding site{"mysql://db1:3306/site", beijing};
const std::vector<ColumnId> both_columns{0, 1};

CommitStamp stamp(std::int64_t seq) {
    return {seq, beijing.instant(at("2026-03-10"))};
}

/// All keys share the half that a warehouse indexes, so that it has to look at the other.
Hash key_of(RowId id) {
    return {INT64_MIN, id};
}

Change change(Op op, RowId id, std::string_view boundary = "2026-03-02", RowId version_id = 0) {
    return {.op = op,
            .id = id,
            .stored_key = key_of(id).first,
            .fingerprint = {key_of(id), {INT64_MAX, -id}},
            .boundary = at(boundary),
            .version_id = version_id};
}

/// Gives the changes that carry a row the rows of their batch in turn.
std::vector<Change> numbered(std::vector<Change> changes) {
    std::uint32_t row = 0;
    for (Change& each : changes) each.row = traits(each.op).carries_row ? row++ : 0;
    return changes;
}

Ids ids_of(const std::vector<StoredFingerprint>& rows) {
    Ids ids;
    for (const StoredFingerprint& row : rows) ids.push_back(row.id);
    std::ranges::sort(ids);
    return ids;
}

std::vector<StoredFingerprint> fingerprints_of(TableSnapshot& table) {
    std::vector<StoredFingerprint> rows;
    table.rows().scan_fingerprints([&](const StoredFingerprint& row) { rows.push_back(row); });
    std::ranges::sort(rows, {}, &StoredFingerprint::id);
    return rows;
}

struct WarehouseContract : OnEachWarehouse {
    WarehouseContract() { warehouse->bind(site, 1s); }

    std::unique_ptr<TableTransaction> begin() {
        auto transaction = warehouse->begin("card", 1s);
        state.layout = transaction->changes().reshape(state.layout);
        return transaction;
    }

    /// Commit 1: the rows 1, 2 and 3, whose versions start on 1 March.
    void load_cards() {
        const auto transaction = begin();
        transaction->changes().append(
            batch_of({{"1", "a"}, {"2", "b"}}),
            numbered({change(Op::Insert, 1, "2026-03-01", 1), change(Op::Insert, 2, "2026-03-01", 2)}), stamp(1));
        transaction->changes().append(batch_of({{"3", "c"}}), numbered({change(Op::Insert, 3, "2026-03-01", 3)}),
                                      stamp(1));
        state.seq = 1;
        transaction->commit({state});
    }

    void commit(const Rows& rows, std::vector<Change> changes) {
        const auto transaction = begin();
        transaction->changes().apply(batch_of(rows), numbered(std::move(changes)), stamp(++state.seq));
        transaction->commit({state});
    }

    Rows cards(Presence presence = Presence::Live) {
        return scan(*warehouse->read("card"), state.layout.all_columns(), presence);
    }

    /// Each with the days on which it starts and ends.
    Rows versions(const std::string& columns = "id, title") {
        return database->rows(
            "SELECT " + columns +
            ", substr(CAST(start_time AS char(30)), 6, 5), substr(CAST(end_time AS char(30)), 6, 5), dp "
            "FROM card_zip ORDER BY id, start_time");
    }

    std::unique_ptr<Warehouse> warehouse = connect();
    TableState state{.layout = {.table = "card",
                                .name = "card",
                                .columns = {column_of("id", {ValueKind::Int32}), column_of("title", {ValueKind::Text})},
                                .key = {0},
                                .zipper = ZipperState::On}};
    const Rows first_cards{{"1", "a"}, {"2", "b"}, {"3", "c"}};
};

TEST_CASE_METHOD(OnEachWarehouse, "nothing is created before bind, and the first binding holds") {
    const auto warehouse = connect();
    CHECK_FALSE(warehouse->binding());
    CHECK(fault_of([&] { warehouse->begin("card", 1s); }) == Fault::Failed);
    CHECK(database->tables().empty());

    const Zone new_york = Zone::parse("America/New_York").value();
    CHECK(connect()->bind({site.source, new_york}, 1s).zone == new_york);
    const Binding stored = warehouse->bind({"mysql://staging:3306/site", beijing}, 1s);
    CHECK(stored.source == site.source);
    CHECK(stored.zone == new_york);
    CHECK(warehouse->tables().empty());

    warehouse->rebind("mysql://db2:3306/site", 1s);
    CHECK(warehouse->binding().value().source == "mysql://db2:3306/site");
    CHECK(connect()->binding().value().zone == new_york);
}

TEST_CASE_METHOD(WarehouseContract, "a warehouse of a newer format is refused") {
    database->run("UPDATE _gm_meta SET value = '99' WHERE name = 'format'");
    CHECK(fault_of([&] { connect()->binding(); }) == Fault::Usage);
}

TEST_CASE_METHOD(WarehouseContract, "a table's state comes back as it was committed") {
    CHECK_FALSE(warehouse->read("card")->state());
    const Instant now = beijing.instant(at("2026-03-01 08:00:00.000001"));
    state.spec = {
        .name = "card", .description = "卡片 ':1' \\", .cursor = "utime", .zipper = true, .exclude = {"*pwd*"}};
    state.layout.name = "src_card";
    state.checkpoint = {.source = site.source,
                        .clock = {now, -5h},
                        .log = LogCheckpoint{"log.1:90", {{.name = "id", .declared = "int unsigned"}}},
                        .compared_at = now - 1h,
                        .watermarks = {{1, at("2026-02-28 23:59:59.5")}}};
    state.last_row_id = INT64_MAX;
    state.seen_retention = 36h;
    load_cards();

    const auto other = connect();
    REQUIRE(other->tables().size() == 1);
    for (const TableState& stored : {other->tables().front(), TableState(warehouse->read("card")->state().value())}) {
        CHECK(stored.spec == state.spec);
        CHECK(stored.layout == state.layout);
        CHECK(stored.checkpoint.clock.now == now);
        CHECK(stored.checkpoint.clock.offset == -5h);
        CHECK(stored.checkpoint.log.value().position == "log.1:90");
        CHECK(stored.checkpoint.log->columns.at(0).declared == "int unsigned");
        CHECK(stored.checkpoint.compared_at == now - 1h);
        CHECK(stored.checkpoint.watermarks == state.checkpoint.watermarks);
        CHECK(stored.last_row_id == INT64_MAX);
        CHECK(stored.seen_retention == 36h);
        CHECK_FALSE(stored.history_from);
    }
    CHECK(other->begin("page", 1s)->changes().stored_names() == Strings{"src_card"});
}

TEST_CASE_METHOD(WarehouseContract, "a first load that is not committed leaves no table") {
    const Strings before = database->tables();
    begin()->changes().append(batch_of({{"9", "z"}}), numbered({change(Op::Insert, 9, "2026-03-01", 9)}), stamp(1));
    CHECK(database->tables() == before);
    load_cards();
    CHECK(cards() == first_cards);
}

TEST_CASE_METHOD(WarehouseContract, "a load that is not committed leaves neither rows nor columns changed") {
    load_cards();
    const Strings columns = database->columns("card");
    {
        Layout wider = state.layout;
        wider.columns[0].type = {ValueKind::Text};
        wider.columns.push_back(column_of("extra", {ValueKind::Text}));
        const auto transaction = warehouse->begin("card", 1s);
        transaction->changes().reshape(wider);
        transaction->changes().apply(batch_of({{"one", "A", "x"}}), numbered({change(Op::Update, 1, "2026-03-02", 4)}),
                                     stamp(2));
        CHECK(scan(*transaction, {0, 2}) == Rows{{"one", "x"}, {"2", null}, {"3", null}});
    }
    CHECK(database->columns("card") == columns);
    CHECK(cards() == first_cards);
    commit({{"10", "j"}}, {change(Op::Insert, 10, "2026-03-02", 4)});
    CHECK(database->list("SELECT id FROM card ORDER BY id") == Strings{"1", "2", "3", "10"});
}

TEST_CASE_METHOD(WarehouseContract, "changes reach a master table and its zipper together") {
    load_cards();
    commit({{"1", "A"}, {"4", "d"}}, {change(Op::Update, 1, "2026-03-02", 4), change(Op::Gone, 2, "2026-03-03"),
                                      change(Op::Insert, 4, "2026-03-04", 5)});
    CHECK(cards() == Rows{{"1", "A"}, {"3", "c"}, {"4", "d"}});
    CHECK(cards(Presence::Gone).empty());
    CHECK(versions() == Rows{{"1", "a", "03-01", "03-02", "EXPIRED"},
                             {"1", "A", "03-02", "12-31", "ACTIVE"},
                             {"2", "b", "03-01", "03-03", "EXPIRED"},
                             {"3", "c", "03-01", "12-31", "ACTIVE"},
                             {"4", "d", "03-04", "12-31", "ACTIVE"}});
    CHECK(database->list("SELECT _gm_seq FROM card ORDER BY id") == Strings{"2", "1", "2"});
    CHECK(database->rows("SELECT seq, row_id FROM _gm_removed") == Rows{Row{"2", "2"}});

    const auto transaction = begin();
    const std::vector keys{key_of(1), key_of(2), key_of(4), key_of(9)};
    const auto boundaries = [&](std::int64_t seq) {
        const auto found = transaction->zipper().last_versions(keys, seq);
        Strings days;
        for (const Hash key : keys) days.push_back(found.contains(key) ? format_date(found.at(key).boundary) : "");
        return days;
    };
    CHECK(boundaries(3) == Strings{"2026-03-02", "2026-03-03", "2026-03-04", ""});
    CHECK(boundaries(2) == Strings{"2026-03-01", "2026-03-01", "", ""});
}

TEST_CASE_METHOD(WarehouseContract, "a history row stays when it is gone, and can be found and revived") {
    state.layout.kind = TableKind::History;
    load_cards();
    Change purge = change(Op::Gone, 2);
    purge.reason = GoneReason::Purged;
    commit({}, {purge, change(Op::Gone, 3)});
    CHECK(cards() == Rows{Row{"1", "a"}});
    CHECK(cards(Presence::Gone) == Rows{{"2", "b"}, {"3", "c"}});
    CHECK(database->rows("SELECT _gm_gone_reason FROM card ORDER BY id") == Rows{{null}, {"purged"}, {"deleted"}});
    {
        const auto table = warehouse->read("card");
        const std::vector keys{key_of(1), key_of(2), key_of(2), key_of(9)};
        CHECK(ids_of(fingerprints_of(*table)) == Ids{1});
        CHECK(ids_of(table->rows().lookup(Presence::Live, keys)) == Ids{1});
        CHECK(ids_of(table->rows().lookup(Presence::Gone, keys)) == Ids{2});
        CHECK(table->rows().lookup(Presence::Live, {}).empty());
    }

    Change revival = change(Op::Revive, 2, "2026-03-05", 4);
    revival.fingerprint.born = at("1000-01-01 00:00:00.000001");
    commit({{"2", "B"}}, {revival});
    CHECK(cards() == Rows{{"1", "a"}, {"2", "B"}});
    CHECK(database->count("card WHERE _gm_gone_at IS NULL") == 2);
    const std::vector<StoredFingerprint> live = fingerprints_of(*warehouse->read("card"));
    CHECK(live.at(0).fingerprint == change(Op::Insert, 1).fingerprint);
    CHECK(live.at(1).fingerprint == revival.fingerprint);
}

TEST_CASE_METHOD(WarehouseContract, "a fill opens no version, and a rehashed row keeps its versions") {
    load_cards();
    state.layout.columns.push_back(column_of("size", {ValueKind::Int32}));
    Change rekeyed = change(Op::Rehash, 2);
    rekeyed.fingerprint.key = {77, 78};
    commit({{"1", "a", "7"}}, {change(Op::Fill, 1), rekeyed});
    CHECK(cards() == Rows{{"1", "a", "7"}, {"2", "b", null}, {"3", "c", null}});
    CHECK(ids_of(warehouse->read("card")->rows().lookup(Presence::Live, std::vector{rekeyed.fingerprint.key})) ==
          Ids{2});

    rekeyed.op = Op::Gone;
    rekeyed.stored_key = 77;
    commit({}, {rekeyed});
    CHECK(versions("id, size") == Rows{{"1", "7", "03-01", "12-31", "ACTIVE"},
                                       {"2", null, "03-01", "03-02", "EXPIRED"},
                                       {"3", null, "03-01", "12-31", "ACTIVE"}});
}

TEST_CASE_METHOD(WarehouseContract, "a dropped column's original outlasts updates, and moves to its keepsake") {
    state.layout.columns[0].name = "编号 \"\\";
    state.layout.columns[1].name = "标题.'*";
    load_cards();
    const std::string odd = "\xff\0"s;
    commit({{"n/a", odd}}, {change(Op::Update, 1, "2026-03-02", 4)});
    state.layout.columns[1].state = ColumnState::Dropped;
    commit({{"1"}}, {change(Op::Update, 1, "2026-03-03", 5)});
    CHECK(cards().at(0) == Row{"1", odd});

    state.layout.columns[1].state = ColumnState::Live;
    Column& preserved = state.layout.columns.emplace_back(column_of("old_title", {ValueKind::Text}));
    preserved.state = ColumnState::Preserved;
    preserved.preserves = 1;
    commit({{"1", "new"}}, {change(Op::Fill, 1)});
    CHECK(cards() == Rows{{"1", "new", odd}, {"2", "b", "b"}, {"3", "c", "c"}});
}

TEST_CASE_METHOD(WarehouseContract, "a zipper that resumes closes what went out of date, and opens only that") {
    load_cards();
    state.layout.zipper = ZipperState::Paused;
    commit({{"1", "A"}}, {change(Op::Update, 1), change(Op::Gone, 2)});
    state.layout.zipper = ZipperState::On;
    const auto transaction = begin();
    CHECK(transaction->zipper().close_outdated_versions(at("2026-03-05"), stamp(3)) == 2);
    std::vector<FirstVersion> first;
    for (const StoredFingerprint& row : fingerprints_of(*transaction))
        first.push_back({row, at("2026-03-05"), 10 + row.id});
    CHECK(transaction->zipper().open_versions(first, stamp(3)) == 1);
    transaction->commit({state});
    CHECK(versions() == Rows{{"1", "a", "03-01", "03-05", "EXPIRED"},
                             {"1", "A", "03-05", "12-31", "ACTIVE"},
                             {"2", "b", "03-01", "03-05", "EXPIRED"},
                             {"3", "c", "03-01", "12-31", "ACTIVE"}});
}

TEST_CASE_METHOD(WarehouseContract, "versions are read by key and time, and only active ones are retired") {
    load_cards();
    commit({{"1", "A"}}, {change(Op::Update, 1, "2026-03-02", 4), change(Op::Gone, 2, "2026-03-03")});
    const auto transaction = begin();
    CHECK(transaction->zipper().retire_versions(StartedBy{at("2026-03-01")}, stamp(3)) == 1);
    CHECK(transaction->zipper().retire_versions(SqlCondition{"id = 2 OR id = 3"}, stamp(3)) == 0);
    const auto read = [&](const VersionFilter& filter) {
        Strings found;
        transaction->history().scan_versions(filter, [&](Version&& version) {
            found.push_back(fmt::format("{} {}", version.values.at(1).value(), name_of(version.state.value())));
        });
        return found;
    };
    CHECK(read({}) == Strings{"a EXPIRED", "A ACTIVE", "b EXPIRED", "c HISTORY"});
    CHECK(read({.times = {at("2026-03-02")}}) == Strings{"A ACTIVE", "b EXPIRED", "c HISTORY"});
    CHECK(read({.times = {at("2026-03-02") - 1us, at("2026-03-02")}}) == Strings{"a EXPIRED", "A ACTIVE"});
    CHECK(fault_of([&] { transaction->zipper().retire_versions(SqlCondition{"missing = 1"}, stamp(3)); }) ==
          Fault::Usage);
}

TEST_CASE_METHOD(WarehouseContract, "a load locks its table, and the others too unless loads may be parallel") {
    const auto other = connect();
    auto transaction = begin();
    CHECK(fault_of([&] { other->begin("card", 0s); }) == Fault::Locked);
    CHECK(fault_of([&] { other->begin("page", 0s); }) ==
          (other->allows_parallel_writes() ? std::nullopt : std::optional(Fault::Locked)));
    transaction.reset();
    CHECK_NOTHROW(other->begin("card", 0s));
}

TEST_CASE_METHOD(WarehouseContract, "a reader sees the last commit before it, during a load and after it") {
    load_cards();
    const auto transaction = begin();
    transaction->changes().apply(RowBatch(), numbered({change(Op::Gone, 1)}), stamp(++state.seq));
    const auto other = connect();
    const auto reader = other->read("card");
    CHECK(scan(*reader, both_columns) == first_cards);
    transaction->commit({state});
    CHECK(scan(*reader, both_columns) == first_cards);
    CHECK(reader->state().value().seq == 1);
}

TEST_CASE_METHOD(WarehouseContract, "a reader that a widening overtakes never finds the table empty") {
    load_cards();
    const auto other = connect();
    const auto reader = other->read("card");
    state.layout.columns[0].type = {ValueKind::Text};
    begin()->commit({state});
    bool found_the_cards = false;
    const auto fault = fault_of([&] { found_the_cards = scan(*reader, both_columns) == first_cards; });
    CHECK((found_the_cards || fault == Fault::Transient));
}

TEST_CASE_METHOD(WarehouseContract, "a load ends with its connection, and the warehouse connects again") {
    load_cards();
    auto transaction = begin();
    transaction->changes().apply(RowBatch(), numbered({change(Op::Gone, 1)}), stamp(2));
    if (cut_connections()) {
        CHECK(fault_of([&] { fingerprints_of(*transaction); }) == Fault::Transient);
        // A new connection would record the checkpoint without the rows.
        CHECK(fault_of([&] { transaction->commit({state}); }) == Fault::Transient);
    }
    transaction.reset();
    CHECK(cards() == first_cards);
}

TEST_CASE_METHOD(WarehouseContract, "a run is recorded with its gap, and a failure without a table") {
    TableResult failure{.table = "page"};
    failure.fail(Error(Fault::Failed, msg::verbatim("it's \xff gone")));
    warehouse->record_failure(failure, stamp(0).time);
    CHECK(warehouse->tables().empty());

    const Gap gap{beijing.instant(at("2026-03-01 08:00")), stamp(0).time, stamp(0).time};
    begin()->commit({.state = state, .result = TableResult{.table = "card", .counts = {.read = 5}}, .gap = gap});
    CHECK(database->rows("SELECT table_name, status, rows_read, error FROM _gm_runs ORDER BY run_id") ==
          Rows{{"page", "failed", "0", "it's \uFFFD gone"}, {"card", "ok", "5", null}});
    const bool is_in_utc = database->engine() == Engine::MysqlWarehouse;
    CHECK_THAT(database->value("SELECT gap_start FROM _gm_gaps"),
               Catch::StartsWith(is_in_utc ? "2026-03-01 00:00:00" : "2026-03-01 08:00:00+08"));
    CHECK(warehouse->read("card")->history().gaps().at(0).start == gap.start);
}

TEST_CASE_METHOD(WarehouseContract, "whole rows and versions come back as they were put, and go by their addresses") {
    load_cards();
    const auto transaction = begin();
    const std::vector<StoredRow> rows{{9, {key_of(9), {1, 2}}, 4, std::nullopt, {"9", "nul\0"s}}};
    const std::vector<Version> closed{{9,
                                       9,
                                       key_of(9),
                                       at("2026-03-01"),
                                       at("2026-03-02 08:00:00.5"),
                                       VersionState::Expired,
                                       at("2026-03-02"),
                                       3,
                                       4,
                                       {"9", null}}};
    transaction->editor().put_rows(rows);
    transaction->editor().put_versions(closed);
    const std::vector<RowLocator> old{{INT64_MIN, 1}, {INT64_MIN, 2}, {INT64_MIN, 3}, {7, 9}};
    transaction->editor().drop_rows(old);
    transaction->editor().drop_versions(old);

    std::vector<std::uint64_t> digests;
    transaction->rows().scan_rows({}, [&](StoredRow&& row) { digests.push_back(digest_of(row)); });
    transaction->history().scan_versions({}, [&](Version&& version) { digests.push_back(digest_of(version)); });
    CHECK(digests == std::vector{digest_of(rows[0]), digest_of(closed[0])});
}

TEST_CASE_METHOD(WarehouseContract, "compacted events end where they did, with the last state of each live row") {
    using enum EventKind;
    const auto transaction = begin();
    std::vector<Event> events;
    for (const auto& [kind, row] : std::vector<std::pair<EventKind, RowId>>{
             {Read, 5}, {TableCreate, 0}, {Create, 1}, {Create, 2}, {Update, 1}, {Delete, 2}, {Update, 1}}) {
        const auto offset = std::ssize(events) + 1;
        events.push_back({offset, stamp(0).time, kind, 1, row, {0}, {"old"}, {null, std::to_string(offset)}});
    }
    transaction->changes().put_events(events);
    CHECK(transaction->editor().compact_events(2, 6) == 2);

    std::vector<std::string> kept;
    transaction->history().scan_events(1, 99, [&](Event&& event) {
        kept.push_back(
            fmt::format("{} {} {} {}", event.offset, name_of(event.kind), event.before.size(), *event.after.at(1)));
    });
    CHECK(kept == std::vector<std::string>{"5 TABLE_CREATE 0 2", "6 r 0 5", "7 u 1 7"});
}

TEST_CASE_METHOD(WarehouseContract, "an advisory lock outlasts transactions, and ends with its connection") {
    auto other = connect();
    REQUIRE(other->locks().try_lock("one"));
    other->export_tracker().save({ReaderKind::Consumer, "reader", "card", 3}, 1s);
    CHECK(warehouse->export_tracker().bookmarks().at(0).position == 3);
    CHECK(warehouse->locks().is_locked_by_another("one"));
    CHECK_FALSE(other->locks().is_locked_by_another("one"));
    CHECK_FALSE(warehouse->locks().try_lock("one"));
    CHECK(warehouse->locks().try_lock("two"));
    other.reset();
    support::wait_until("the claim is free", [&] { return warehouse->locks().try_lock("one"); });
}

}  // namespace
}  // namespace gmsync::contract
