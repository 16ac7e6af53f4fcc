#include "sources/odbc/mysql_dialect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "db/declared_type.hpp"
#include "db/mysql/access.hpp"
#include "db/mysql/catalog.hpp"
#include "db/mysql/spelling.hpp"
#include "db/stamp_sql.hpp"
#include "messages/odbc.hpp"
#include "model/text.hpp"
#include "sources/odbc/chunk_size.hpp"
#include "sources/odbc/column_types.hpp"

namespace gmsync::odbc {
namespace {

bool reads_back_exactly(std::string_view charset) {
    return charset.empty() || charset.starts_with("utf8") || charset == "latin1" || charset == "ascii";
}

/// Finds the best unique index without NULLs whose columns are all being read, since an excluded column must stay
/// unread.
const Index* selected_key(const Select& select) {
    const auto is_selected = [&](const std::string& name) {
        const auto column = std::ranges::find(select.columns, name, &SourceColumn::name);
        return column != select.columns.end() && !(*column)->nullable;
    };
    const Index* best = nullptr;
    for (const Index& index : select.schema->indexes) {
        const bool is_better = best == nullptr || index.is_ordered;
        if (index.kind != IndexKind::Plain && is_better && std::ranges::all_of(index.columns, is_selected))
            best = &index;
    }
    return best;
}

/// The driver turns zero dates into NULL and knows no time past 24 hours, so the server spells the values. It also
/// holds every result in memory.
class MysqlDialect final : public Dialect {
public:
    explicit MysqlDialect(Connection& connection)
        : Dialect(connection), is_mariadb_(connection.info(Info::Product) == "MariaDB") {}

    void enter(const std::string& schema) override {
        if (!schema.empty()) throw Error(Fault::Usage, msg::source_has_no_schemas(connection_.address()));
        set_up_session();
        require_exact_text(Reading::Bytes, msg::remove_charset());
        const Result result = connection_.query("SELECT DATABASE()");
        scope_ = {.catalog = result.empty() ? "" : result[0].at(0)};
    }

    void require_scope() override {
        if (!scope_.catalog.empty()) return;
        throw Error(Fault::Usage, msg::connection_string_names_no_database(connection_.address()));
    }

    SourceClock clock() override {
        return clock_from(
            "SELECT CAST(UTC_TIMESTAMP(6) AS CHAR), "
            "TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@GLOBAL.time_zone))");
    }

    void begin(const std::string& table) override {
        // A DSN may let the driver connect anew unasked, though never within a transaction.
        connection_.begin_repeatable_read();
        connection_.query("START TRANSACTION READ ONLY");
        set_up_session();
        // The first read locks the table's definition, and fixes the snapshot.
        connection_.query(fmt::format("SELECT 1 FROM {} LIMIT 1", table_name(table)));
    }

    [[nodiscard]] std::optional<FactQueries> facts(std::span<const std::string> tables) const override {
        const std::string indexes = fmt::format(
            "SELECT table_name, index_name, MAX(non_unique) = 0, MIN(is_ordered) FROM ({}) AS index_columns "
            "GROUP BY CAST(table_name AS BINARY), table_name, index_name",
            mysql::index_columns_query({tables}));
        return FactQueries{mysql::tables_query({tables}), mysql::columns_query({tables}), indexes,
                           mysql::partitions_query({tables}, mysql::PartitionStyle::Plain)};
    }

    std::vector<std::string> schemas() override {
        const std::string named = connection_.query("SELECT DATABASE()").at(0).at(0);
        if (!named.empty()) return {named};
        std::vector<std::string> names;
        for (const auto& row : connection_.query("SHOW DATABASES")) names.push_back(row.at(0));
        std::erase_if(names, mysql::is_system_database);
        return names;
    }

    void turn_to(const std::string& schema) override { scope_ = {.catalog = schema}; }

    [[nodiscard]] std::optional<DescriptionQueries> description_queries(
        std::span<const std::string> tables) const override {
        const mysql::Selection selection{tables, scope_.catalog};
        return DescriptionQueries{mysql::tables_query(selection), mysql::columns_query(selection),
                                  mysql::index_columns_query(selection),
                                  mysql::partitions_query(selection, mysql::PartitionStyle::WithSubpartitions)};
    }

    std::vector<std::string> seen_whole(std::span<const std::string> tables) override {
        return mysql::seen_whole(probe(), scope_.catalog, tables);
    }

    bool is_dropped(const std::string& table) override { return mysql::is_dropped(probe(), scope_.catalog, table); }

    /// Corrects only what drivers get wrong. The native type is often narrower than the driver's, and existing
    /// archives were made with the driver's.
    void retype(SourceColumn& column) const override {
        const ColumnType native = mysql::column_type(column.declared);
        const std::string_view base = base_name(column.declared);
        if (is_like(base, {"datetime", "timestamp", "time", "json"})) column.type = native;
        if (base == "bit") column.type = native.kind == ValueKind::WideInt ? native : ColumnType{ValueKind::Int64};
        // The driver calls binary whatever it does not know.
        if (column.type.kind == ValueKind::Binary && native.kind != ValueKind::Binary) copy_as_text(column);
    }

    [[nodiscard]] bool enforces_primary_keys() const override { return true; }

    [[nodiscard]] bool can_page_by(const SourceColumn& column) const override {
        if (column.type.is_exact_number()) return base_name(column.declared) != "bit";
        return is_like(base_name(column.declared), {"date", "datetime", "*char", "*binary"}) &&
               reads_back_exactly(column.charset);
    }

    [[nodiscard]] Message index_advice(const std::string& table, std::span<const std::string> columns) const override {
        return mysql_index_ddl(enclose(table, '`'), columns);
    }

    [[nodiscard]] std::string text_literal(std::string_view text) const override { return mysql::quote_text(text); }

    [[nodiscard]] std::string key_literal(const SourceColumn& column, const std::string& value) const override {
        if (column.type.is_exact_number()) return value;
        return fmt::format("{}x'{}'", column.type.kind == ValueKind::Binary ? "" : "_utf8mb4 ", to_hex(value));
    }

    [[nodiscard]] std::string time_literal(ValueKind kind, WallTime time) const override {
        return text_literal(dated_text(kind, time));
    }
    [[nodiscard]] std::string is_real_date(const std::string& column) const override {
        return fmt::format("MONTH({0}) * DAYOFMONTH({0}) > 0", column);
    }
    [[nodiscard]] std::string is_no_date(const std::string& column) const override {
        return fmt::format("{0} IS NULL OR {0} < '1970-01-01 00:00:01'", column);
    }

    [[nodiscard]] Term term(const SourceColumn& column, const std::string& expression) const override {
        if (column.type.is_floating()) return {expression + " * 1e0", Reading::Double};
        if (base_name(column.declared) == "bit") return {fmt::format("CONCAT({} + 0)", expression), Reading::Bytes};
        // No function may touch a long value: past max_allowed_packet, its result is NULL.
        if (!column.type.is_string()) return {fmt::format("CONCAT({})", expression), Reading::Bytes};
        if (reads_back_exactly(column.charset)) return {expression, Reading::Bytes};
        return {mysql::utf8_or_stored(expression, column.charset), Reading::Bytes};
    }

    void stream(const Select& select, const RowsVisitor& visit) override {
        const Index* key = selected_key(select);
        const bool has_key = key != nullptr && key->is_ordered;
        if (select.page) {
            stream_by_key(select, *select.page, visit);
        } else if (select.limit > 0) {
            connection_.stream(sql_with_limit(select), readings_of(select), visit);
        } else if (has_key && (select.condition.empty() || buckets_needed(select) > 1)) {
            stream_by_key(select, {key, {}, INT64_MAX}, visit);
        } else {
            stream_by_hash(select, has_key ? 1 : buckets_needed(select), visit);
        }
    }

private:
    mysql::Probe probe() {
        return [this](const std::string& statement) {
            try {
                return connection_.query(statement).empty() ? mysql::Reply::NoRows : mysql::Reply::Rows;
            } catch (const Error& error) {
                if (error.fault() == Fault::Absent) return mysql::Reply::Absent;
                if (error.fault() != Fault::Failed) throw;
                return mysql::Reply::Refused;
            }
        };
    }

    void set_up_session() {
        connection_.query(
            fmt::format("SET time_zone = '+00:00', sql_mode = '', sql_select_limit = {}, sql_big_selects = 1, "
                        "lock_wait_timeout = 20, net_write_timeout = 86400, wait_timeout = 86400, {} = 0",
                        UINT64_MAX, is_mariadb_ ? "max_statement_time" : "max_execution_time"));
    }

    void stream_by_key(Select select, Page page, const RowsVisitor& visit) {
        const std::size_t width = select.columns.size();
        for (const std::string& column : page.index->columns) select.columns.push_back(select.schema->find(column));
        const std::vector<Reading> readings = readings_of(select);
        const std::string hint = fmt::format(" FORCE INDEX ({})", name(page.index->name));
        for (ChunkSize chunk; page.rows > 0; chunk.start_next()) {
            select.page = Page{page.index, page.after, std::min(page.rows, static_cast<std::int64_t>(chunk.rows()))};
            connection_.stream(sql_with_limit(select, hint), readings, [&](const RowBatch& rows) {
                chunk.see(rows);
                page.after.clear();
                for (std::size_t i = width; i < rows.width(); ++i)
                    page.after.emplace_back(rows.at(rows.rows() - 1, i).value());
                visit(rows);
            });
            if (chunk.rows_seen() == 0) return;
            page.rows -= static_cast<std::int64_t>(chunk.rows_seen());
        }
    }

    std::uint64_t buckets_needed(const Select& select) {
        constexpr std::size_t bytes_per_cell = 24;
        constexpr double bytes_per_bucket = 16 << 20;
        std::vector<Term> sizes{
            {fmt::format("COUNT(*) * {}e0", select.columns.size() * bytes_per_cell), Reading::Double}};
        for (const SourceColumn* column : select.columns) {
            if (column->type.is_string())
                sizes.push_back({fmt::format("SUM(LENGTH({})) * 1e0", name(column->name)), Reading::Double});
        }
        const RowBatch row = single_row(sizes, select.schema->table, select.condition);
        double bytes = 0;
        for (std::size_t i = 0; i < row.width(); ++i)
            bytes += parse_number<double>(row.at(0, i).value_or("")).value_or(0);
        return static_cast<std::uint64_t>(bytes / bytes_per_bucket) + 1;
    }

    /// Scans the table once for each hash bucket. Unlike an offset, a hash keeps a row in its bucket while others come
    /// and go.
    void stream_by_hash(const Select& select, std::uint64_t buckets, const RowsVisitor& visit) {
        std::vector<std::string> hashes;
        const Index* key = selected_key(select);
        for (const SourceColumn* column : select.columns) {
            if (key == nullptr || std::ranges::count(key->columns, column->name) > 0)
                hashes.push_back("CRC32(" + name(column->name) + ")");
        }
        for (std::uint64_t bucket = 0; bucket < buckets; ++bucket) {
            Select part = select;
            if (buckets > 1) {
                part.condition =
                    fmt::format("({}) AND CRC32(CONCAT_WS(',', {})) % {} = {}",
                                select.condition.empty() ? "TRUE" : select.condition, join(hashes), buckets, bucket);
            }
            connection_.stream(sql_of(part), readings_of(part), visit);
        }
    }

    bool is_mariadb_;
};

}  // namespace

std::unique_ptr<Dialect> mysql_dialect(Connection& connection) {
    return std::make_unique<MysqlDialect>(connection);
}

}  // namespace gmsync::odbc
