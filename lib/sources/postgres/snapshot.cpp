#include "sources/postgres/snapshot.hpp"

#include <fmt/core.h>

#include "db/errors.hpp"
#include "db/quoting.hpp"
#include "messages/sources.hpp"
#include "model/stamps.hpp"
#include "sources/postgres/catalog.hpp"
#include "sources/postgres/selects.hpp"
#include "sources/postgres/session.hpp"
#include "sources/postgres/types.hpp"

namespace gmsync::postgres {
namespace {

/// Selects whether the table has partitions, and whether it is still the one that the snapshot knows. Names are
/// resolved as of now, and to an older snapshot a table or partition that was truncated, rewritten or swapped in looks
/// empty.
std::string state_query(const std::string& schema, const std::string& table) {
    return fmt::format(R"(SELECT (SELECT relkind = 'p' FROM pg_class WHERE oid = {0}), NOT EXISTS (
    SELECT FROM (SELECT relid FROM pg_partition_tree({0}) UNION SELECT {0}) live LEFT JOIN pg_class c ON c.oid = relid
    WHERE relfilenode IS DISTINCT FROM COALESCE(pg_relation_filenode(relid), 0)
        OR relid = {0} AND (relname <> {1} OR relnamespace <> {2}::regnamespace)
    UNION ALL SELECT FROM pg_attribute WHERE attrelid = {0} AND attnum > 0 AND NOT attisdropped AND attname IS DISTINCT
        FROM (pg_identify_object_as_address('pg_class'::regclass, attrelid, attnum)).object_names[3]))",
                       quote_text(qualified(schema, table)) + "::regclass", quote_text(table),
                       quote_text(quote_name(schema)));
}

/// Selects the inheritance children that are read with the table, whether there are others, and whether each is still
/// the child that the snapshot knows. One that has left since was not locked with its parent.
std::string children_query(const std::string& schema, const std::string& table) {
    return with_families(schema, {&table, 1}) + R"(SELECT string_agg(member::text, ','), min(root::bigint),
    bool_and(relfilenode = COALESCE(pg_relation_filenode(member), 0) AND CASE
        WHEN EXISTS (SELECT FROM pg_inherits i WHERE inhrelid = member AND i.xmax::text <> '0')
        THEN EXISTS (SELECT FROM pg_locks WHERE pid = pg_backend_pid() AND relation = member) ELSE true END),
    (SELECT count(*) > 0 FROM family JOIN pg_inherits ON inhparent = member
        WHERE inhrelid NOT IN (SELECT member FROM family))
FROM family JOIN pg_class c ON c.oid = member WHERE member <> root AND NOT relispartition)";
}

/// Names the table together with its children that are no tables of their own.
std::string with_children(const std::string& table, const Schema& schema, const TextRow& children) {
    if (!is_true(children[3])) return table;
    std::vector<std::string> columns;
    for (const SourceColumn& column : schema.columns) {
        if (column.readable) columns.push_back(quote_name(column.name));
    }
    return fmt::format("(SELECT {} FROM {} WHERE tableoid = ANY ('{{{},{}}}')) AS family", join(columns), table,
                       *children[1], *children[0]);
}

class PostgresSnapshot final : public Snapshot {
public:
    PostgresSnapshot(std::shared_ptr<Connection> connection, SourceClock clock)
        : connection_(std::move(connection)), clock_(std::move(clock)) {}
    PostgresSnapshot(const PostgresSnapshot&) = delete;
    PostgresSnapshot& operator=(const PostgresSnapshot&) = delete;

    ~PostgresSnapshot() override {
        try {
            if (connection_->is_ready()) connection_->ask("ROLLBACK");
        } catch (const Error&) {
            // The Session will make another connection.
        }
        if (!connection_->is_idle()) connection_->hang_up();
    }

    /// Locks and describes the table, and returns false if DDL has already outdated the snapshot.
    bool lock(const std::string& table) {
        const std::string& schema = connection_->schema();
        const std::string name = qualified(schema, table);
        // Unlike LOCK TABLE, the empty read needs no more than the right to one column.
        const std::vector<Answer> answers =
            connection_->ask_words(fmt::format("SET LOCAL lock_timeout = '60s'; SELECT FROM {} LIMIT 0; {}; {}", name,
                                               state_query(schema, table), catalog_queries(schema, {&table, 1})));
        const TextRow& state = answers.at(1).at(0);
        if (!is_true(state.at(1))) return false;
        schema_ = read_catalog({&table, 1}, std::span(answers).subspan(2)).front();
        const bool is_partitioned = is_true(state[0]);
        from_ = is_partitioned ? name : "ONLY " + name;
        if (!is_partitioned && !schema_.partitions.empty()) {
            const TextRow children = connection_->ask(children_query(schema, table)).at(0).at(0);
            if (!is_true(children.at(2))) return false;
            from_ = with_children(name, schema_, children);
        }
        if (schema_.columns.empty()) throw Error(Fault::Failed, msg::not_a_table());
        return true;
    }

    [[nodiscard]] const Schema& schema() const override { return schema_; }
    [[nodiscard]] SourceClock clock() const override { return clock_; }

    void read(const ReadRequest& wanted, const BatchSink& sink) override {
        ReadRequest request = wanted;
        if (request.page && is_whole_table(*request.page)) request.page.reset();
        // Without this, the planner might sort the whole table for each page.
        if (request.page) connection_->ask("SET LOCAL enable_sort = off");
        BatchBuilder batches(request.columns.size(), request.limit, sink);
        connection_->stream(select_rows(from_, schema_, request), [&](std::span<const Cell> row) {
            for (std::size_t i = 0; i < row.size(); ++i)
                batches.add(row[i] ? source_value(request.columns[i]->type, *row[i], scratch_) : row[i]);
            batches.end_row();
        });
        batches.finish();
    }

    std::vector<WallTime> stamps(const StampRequest& request) override {
        ChosenStamps chosen(request);
        connection_->stream(select_stamps(from_, request),
                            [&](std::span<const Cell> row) { chosen.offer(read_stamp(row[0], request.zone)); });
        return chosen.in_order();
    }

    TimeRange time_range(const SourceColumn* column, const Zone& zone) override {
        const TextRow row = connection_->ask_words(select_time_range(from_, column)).at(0).at(0);
        return {number_in(row[0]), number_in(row[1]), read_stamp(row[2], zone), read_stamp(row[3], zone)};
    }

private:
    /// A page that is not filled is the last, and its order serves nobody. Reading by the key costs a visit to the heap
    /// for each row, several times as much as counting and then scanning.
    bool is_whole_table(const Page& page) {
        if (!page.after.empty() || schema_.estimated_rows >= page.rows) return false;
        const std::string count = fmt::format("SELECT count(*) FROM (SELECT FROM {} LIMIT {}) t", from_, page.rows);
        return number_in(connection_->ask(count).at(0).at(0).at(0)) < page.rows;
    }

    std::shared_ptr<Connection> connection_;
    SourceClock clock_;
    std::string from_;
    Schema schema_;
    std::string scratch_;
};

}  // namespace

std::unique_ptr<Snapshot> take_snapshot(const std::shared_ptr<Connection>& connection, const std::string& table,
                                        SourceClock clock) {
    auto snapshot = std::make_unique<PostgresSnapshot>(connection, std::move(clock));
    try {
        if (!snapshot->lock(table)) return nullptr;
    } catch (const Error& error) {
        const std::string state = error.fault() == Fault::Failed ? connection->last_state() : "";
        if (state == "42P01") throw table_absent();
        if (state != "42501") throw;
        // The session has row_security off, so a policy fails the read where it would have hidden rows.
        throw Error(Fault::Failed, msg::needs_select_or_bypass(cause_of(error)));
    }
    return snapshot;
}

}  // namespace gmsync::postgres
