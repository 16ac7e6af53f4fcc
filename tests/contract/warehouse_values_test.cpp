#include <algorithm>

#include "contract/adapters.hpp"
#include "contract/sample_values.hpp"
#include "model/text.hpp"
#include "policy/widening.hpp"

namespace gmsync::contract {
namespace {

using namespace std::chrono_literals;

std::string type_text(ColumnType type) {
    return fmt::format("{}({},{})", name_of(type.kind), type.precision, type.scale);
}

std::string shown(const support::Cell& cell) {
    return !cell ? "NULL" : is_utf8(*cell) ? enclose(*cell, '\'') : "0x" + to_hex(*cell);
}

/// A history table with a zipper, and beside it the values that it should hold. Each column's comment says what it
/// is there to try.
class SampleTable {
public:
    SampleTable(Warehouse& warehouse, const std::string& name, std::vector<Column> columns)
        : warehouse_(warehouse),
          state_{.layout = {.table = name,
                            .name = name,
                            .kind = TableKind::History,
                            .columns = std::move(columns),
                            .zipper = ZipperState::On}} {}

    [[nodiscard]] const Layout& layout() const { return state_.layout; }

    /// Takes a list of values for each column. The first call uses the bulk path.
    void insert(const Rows& columns) { write(Op::Insert, columns); }
    void update(const Rows& columns) { write(Op::Update, columns); }

    std::vector<Warning> widen_to(const std::vector<ColumnType>& types) {
        const Zone zone = warehouse_.binding().value().zone;
        for (const ColumnId id : layout().all_columns()) {
            ColumnType& type = state_.layout.columns[id].type;
            for (Row& row : expected_) {
                if (row[id]) row[id] = conform(type, types[id], *row[id], zone);
            }
            type = types[id];
        }
        const auto transaction = warehouse_.begin(layout().table, 1s);
        state_.layout = transaction->changes().reshape(layout());
        std::vector<Warning> warnings = transaction->warnings();
        transaction->commit({state_});
        return warnings;
    }

    /// The first few of each column.
    [[nodiscard]] Strings differences() const {
        const Rows stored = scan(*warehouse_.read(layout().table), layout().all_columns());
        REQUIRE(stored.size() == expected_.size());
        Strings found;
        for (const ColumnId id : layout().all_columns()) {
            for (std::size_t row = 0, left = 3; row < stored.size() && left > 0; ++row) {
                if (stored[row][id] == expected_[row][id]) continue;
                found.push_back(fmt::format("{}: {} came back as {}", layout().columns[id].comment,
                                            shown(expected_[row][id]), shown(stored[row][id])));
                --left;
            }
        }
        return found;
    }

private:
    void write(Op op, const Rows& columns) {
        Rows rows(std::ranges::max(columns, {}, &Row::size).size());
        std::vector<Change> changes;
        const std::size_t first = op == Op::Insert ? expected_.size() : 0;
        expected_.resize(std::max(expected_.size(), first + rows.size()));
        const CommitStamp stamp{++state_.seq, Instant()};
        for (std::uint32_t row = 0; row < rows.size(); ++row) {
            for (const Row& values : columns) rows[row].push_back(values[row % values.size()]);
            expected_[first + row] = rows[row];
            const auto id = static_cast<RowId>(first + row + 1);
            changes.push_back({.op = op,
                               .row = row,
                               .id = id,
                               .stored_key = id,
                               .fingerprint = {.key = {id, id}},
                               .boundary = at("2026-03-01") + stamp.seq * 1h,
                               .version_id = ++state_.last_version_id});
        }
        const auto transaction = warehouse_.begin(layout().table, 1s);
        state_.layout = transaction->changes().reshape(layout());
        if (stamp.seq == 1) {
            transaction->changes().append(batch_of(rows), changes, stamp);
        } else {
            transaction->changes().apply(batch_of(rows), changes, stamp);
        }
        transaction->commit({state_});
    }

    Warehouse& warehouse_;
    TableState state_;
    Rows expected_;
};

struct ValueContract : OnEachWarehouse {
    static Column sample_column(std::size_t place, ColumnType type, std::string purpose) {
        Column column = column_of(fmt::format("c{}", place), type);
        column.comment = std::move(purpose);
        return column;
    }

    /// Loads values of `from` into one column for each type that it can widen to, and returns those types too.
    std::pair<SampleTable, std::vector<ColumnType>> load_for_widening(ColumnType from) {
        std::vector<ColumnType> targets;
        std::vector<Column> columns;
        for (const ColumnType other : sample_types) {
            const ColumnType wide = widen(from, other, beijing);
            if (std::ranges::count(targets, wide) > 0) continue;
            targets.push_back(wide);
            columns.push_back(sample_column(columns.size(), from, type_text(from) + " to " + type_text(wide)));
        }
        SampleTable table(*warehouse, fmt::format("t{}", ++tables), columns);
        table.insert(Rows(columns.size(), samples.of(from)));
        return {table, targets};
    }

    Rows values_of(const std::vector<ColumnType>& types) {
        Rows columns;
        for (const ColumnType type : types) columns.push_back(samples.of(type));
        return columns;
    }

    /// The port reads no versions, so these are compared with their rows in SQL.
    void expect_versions_like_rows(const Layout& layout) {
        std::string select = "SELECT ";
        for (const Column& column : layout.columns) select += column.name + ", ";
        select += "_gm_raw FROM " + layout.name;
        CHECK(database->rows(select + "_zip WHERE dp = 'ACTIVE' ORDER BY _gm_row") ==
              database->rows(select + " ORDER BY _gm_id"));
    }

    std::unique_ptr<Warehouse> warehouse = connect();
    SampleValues samples;
    int tables = 0;
};

TEST_CASE_METHOD(ValueContract, "values of every type come back as they were appended or applied") {
    warehouse->bind({"site", Zone::parse(GENERATE("+08:00", "America/New_York")).value()}, 1s);
    std::vector<Column> columns;
    for (const ColumnType type : sample_types) columns.push_back(sample_column(columns.size(), type, type_text(type)));
    SampleTable table(*warehouse, "t", columns);

    table.insert(values_of(sample_types));
    table.insert(values_of(sample_types));
    CHECK(table.differences() == Strings{});
    expect_versions_like_rows(table.layout());

    // Reversed, so that misfits replace values that fit, and the other way round.
    Rows replacements = values_of(sample_types);
    for (Row& values : replacements) std::ranges::reverse(values);
    table.update(replacements);
    CHECK(table.differences() == Strings{});
    expect_versions_like_rows(table.layout());
}

TEST_CASE_METHOD(ValueContract, "values survive every widening, under an analyst's index") {
    warehouse->bind({"site", beijing}, 1s);
    for (const ColumnType from : sample_types) {
        auto [table, targets] = load_for_widening(from);
        std::string indexes;
        for (const Column& column : table.layout().columns) {
            const bool takes_prefix = from.is_string() && database->engine() == Engine::MysqlWarehouse;
            indexes += fmt::format("CREATE INDEX {0}_{1} ON {0} ({1}{2});", table.layout().name, column.name,
                                   takes_prefix ? "(9)" : "");
        }
        database->run(indexes);

        CHECK(table.widen_to(targets).empty());
        for (const Column& column : table.layout().columns) CHECK(column.stored == column.type);
        table.insert(values_of(targets));
        CHECK(table.differences() == Strings{});
        expect_versions_like_rows(table.layout());
    }
    if (database->engine() == Engine::Sqlite) CHECK(database->list("PRAGMA integrity_check") == Strings{"ok"});
}

TEST_CASE_METHOD(ValueContract, "values survive a widening that an analyst's view may hold up") {
    warehouse->bind({"site", beijing}, 1s);
    for (const ColumnType from : sample_types) {
        auto [table, targets] = load_for_widening(from);
        database->run("CREATE VIEW report AS SELECT * FROM " + table.layout().name);
        const std::vector<Warning> warnings = table.widen_to(targets);
        const auto lags = [](const Column& column) { return column.stored != column.type; };
        CHECK(std::ranges::count(warnings, WarningCode::WideningBlocked, &Warning::code) ==
              std::ranges::count_if(table.layout().columns, lags));
        table.insert(values_of(targets));
        CHECK(table.differences() == Strings{});

        database->run("DROP VIEW report");
        CHECK(table.widen_to(targets).empty());
        CHECK(table.differences() == Strings{});
    }
}

}  // namespace
}  // namespace gmsync::contract
