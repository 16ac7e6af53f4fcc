#include "sources/odbc/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "db/paging.hpp"
#include "messages/odbc.hpp"
#include "model/text.hpp"
#include "sources/odbc/column_types.hpp"

namespace gmsync::odbc {
namespace {

using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<900>>;

/// These are the standard's query, Oracle's and Db2's, which are tried in turn.
constexpr std::array local_time_queries{"SELECT CURRENT_TIMESTAMP", "SELECT SYSDATE FROM DUAL",
                                        "VALUES CURRENT_TIMESTAMP"};

/// This name stands for the tables of a product that has no schemas.
constexpr const char* only_schema = "main";

std::string select_list(std::span<const Term> terms) {
    std::vector<std::string> values;
    for (const Term& term : terms) values.push_back(fmt::format("{} AS c{}", term.expression, values.size()));
    return join(values);
}

}  // namespace

Dialect::Dialect(Connection& connection) : connection_(connection), quote_(connection.info(Info::Quote)) {}

void Dialect::enter(const std::string& schema) {
    scope_ = {.schema = schema};
}

/// A default schema is often the account's own, so that one address would stand for several.
void Dialect::require_scope() {
    if (!scope_.schema.empty()) return;
    std::set<std::string> schemas;
    for (const auto& row : connection_.list(Listing::Tables)) schemas.insert(row.at(1));
    schemas.erase("");
    if (schemas.empty()) return;
    throw Error(Fault::Usage,
                msg::source_schema_needed(connection_.address(), join(std::vector(schemas.begin(), schemas.end()))));
}

SourceClock Dialect::clock() {
    for (const char* query : local_time_queries) {
        try {
            const Result result = connection_.query(query);
            const auto local = result.empty() ? std::nullopt : parse_iso(result[0].at(0));
            if (!local) continue;
            const std::chrono::seconds offset =
                local->offset.value_or(std::chrono::round<QuarterHours>(local->wall - as_utc_wall(host_now())));
            return {Zone(offset).instant(local->wall), offset};
        } catch (const Error&) {
            if (!connection_.is_open()) throw;
        }
    }
    throw Error(Fault::Failed, msg::no_clock_query(connection_.address()));
}

void Dialect::begin(const std::string& table) {
    connection_.query(fmt::format("SELECT 1 FROM {} WHERE 1 = 0", table_name(table)));
}

std::optional<FactQueries> Dialect::facts(std::span<const std::string> /*tables*/) const {
    return std::nullopt;
}

std::vector<std::string> Dialect::listed_schemas() {
    std::set<std::string> names;
    for (const auto& row : connection_.list(Listing::Schemas)) names.insert(row.at(1));
    names.erase("");
    return {names.begin(), names.end()};
}

std::vector<std::string> Dialect::schemas() {
    std::vector<std::string> names = listed_schemas();
    if (names.empty()) return {only_schema};
    std::erase_if(names, [](const std::string& schema) {
        return is_like(schema, {"information_schema", "pg_catalog", "sys", "syscat", "sysibm*", "sysstat"});
    });
    return names;
}

void Dialect::turn_to(const std::string& schema) {
    scope_ = {.schema = schema};
    if (schema != only_schema || !listed_schemas().empty()) return;
    // A driver that is given no catalog may list the tables of all.
    scope_ = {};
    const Result catalogs = connection_.list(Listing::Catalogs);
    if (catalogs.size() <= 1) return;
    scope_.catalog = connection_.info(Info::CurrentCatalog);
    if (std::ranges::none_of(catalogs, [&](const auto& row) { return row.at(0) == scope_.catalog; }))
        throw Error(Fault::Usage, msg::connection_string_names_no_database(connection_.address()));
}

std::optional<DescriptionQueries> Dialect::description_queries(std::span<const std::string> /*tables*/) const {
    return std::nullopt;
}

std::vector<std::string> Dialect::seen_whole(std::span<const std::string> tables) {
    return {tables.begin(), tables.end()};
}

bool Dialect::is_dropped(const std::string& table) {
    try {
        begin(table);
        return false;
    } catch (const Error& error) {
        if (error.fault() != Fault::Absent && error.fault() != Fault::Failed) throw;
        return error.fault() == Fault::Absent;
    }
}

std::string Dialect::name(std::string_view identifier) const {
    return enclose(identifier, quote_.size() == 1 && quote_ != " " ? quote_[0] : '"');
}

std::string Dialect::table_name(std::string_view table) const {
    return scope_.schema.empty() ? name(table) : name(scope_.schema) + "." + name(table);
}

std::string Dialect::text_literal(std::string_view text) const {
    return enclose(text, '\'');
}

std::string Dialect::key_literal(const SourceColumn& column, const std::string& value) const {
    return column.type.is_integer() ? value : text_literal(value);
}

std::string Dialect::time_literal(ValueKind kind, WallTime time) const {
    if (kind == ValueKind::Date) return fmt::format("{{d '{}'}}", format_date(time));
    // SQL Server refuses more digits than its column has.
    return fmt::format("{{ts '{}'}}", to_the_second(time));
}

Term Dialect::term(const SourceColumn& column, const std::string& expression) const {
    if (column.type.is_floating()) return {expression, Reading::Double};
    return {expression, column.type.kind == ValueKind::Binary ? Reading::Bytes : Reading::Text};
}

void Dialect::stream(const Select& select, const RowsVisitor& visit) {
    connection_.stream(sql_of(select), readings_of(select), visit, select.limit);
}

RowBatch Dialect::single_row(std::span<const Term> terms, const std::string& table, const std::string& condition) {
    std::vector<Reading> readings;
    for (const Term& value : terms) readings.push_back(value.reading);
    RowBatch row;
    connection_.stream(fmt::format("SELECT {} FROM {}{}{}", select_list(terms), table_name(table),
                                   condition.empty() ? "" : " WHERE ", condition),
                       readings, [&](const RowBatch& rows) { row = rows; });
    if (row.rows() != 1) throw Error(Fault::Transient, msg::no_answer_to_count());
    return row;
}

std::string Dialect::sql_of(const Select& select, std::string_view hint) const {
    std::vector<Term> terms;
    for (const SourceColumn* column : select.columns) terms.push_back(term(*column, name(column->name)));
    std::string condition;
    std::vector<std::string> order = select.order;
    if (const auto& page = select.page) {
        order.clear();
        std::vector<std::string> last;
        for (const std::string& column_name : page->index->columns) {
            const SourceColumn& column = *select.schema->find(column_name);
            order.push_back("t." + name(column.name));
            if (!page->after.empty()) last.push_back(key_literal(column, page->after.at(last.size())));
        }
        condition = comes_after(order, last);
    }
    if (!select.condition.empty())
        condition = condition.empty() ? select.condition : fmt::format("({}) AND ({})", condition, select.condition);
    return fmt::format("SELECT {} FROM {} t{}{}{}{}{}", select_list(terms), table_name(select.schema->table), hint,
                       condition.empty() ? "" : " WHERE ", condition, order.empty() ? "" : " ORDER BY ", join(order));
}

std::string Dialect::sql_with_limit(const Select& select, std::string_view hint) const {
    const std::size_t limit = select.page ? static_cast<std::size_t>(select.page->rows) : select.limit;
    return sql_of(select, hint) + (limit > 0 ? fmt::format(" LIMIT {}", limit) : "");
}

std::vector<Reading> Dialect::readings_of(const Select& select) const {
    std::vector<Reading> readings;
    for (const SourceColumn* column : select.columns) readings.push_back(term(*column, "").reading);
    return readings;
}

std::string Dialect::text_list(std::span<const std::string> texts) const {
    std::vector<std::string> literals;
    for (const std::string& text : texts) literals.push_back(text_literal(text));
    return join(literals);
}

SourceClock Dialect::clock_from(const std::string& query) {
    const Result result = connection_.query(query);
    const auto now = result.empty() ? std::nullopt : parse_instant(result[0].at(0));
    if (!now) throw Error(Fault::Transient, msg::clock_not_told(connection_.address()));
    return {*now, std::chrono::seconds(parse_number<int>(result[0].at(1)).value_or(0))};
}

void Dialect::require_exact_text(Reading reading, const Message& advice) {
    constexpr std::string_view sample = "é\n观😀";
    bool is_exact = false;
    try {
        connection_.stream(fmt::format("SELECT CONCAT({})", text_literal(sample)), {reading},
                           [&](const RowBatch& rows) { is_exact = rows.at(0, 0) == sample; });
    } catch (const Error& error) {
        if (error.fault() != Fault::Failed) throw;
    }
    if (!is_exact) throw Error(Fault::Usage, msg::driver_alters_text(connection_.address()).with_advice(advice));
}

}  // namespace gmsync::odbc
