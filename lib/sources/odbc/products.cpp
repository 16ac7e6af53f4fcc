#include <fmt/core.h>

#include "db/errors.hpp"
#include "db/odbc/wide_text.hpp"
#include "messages/odbc.hpp"
#include "sources/odbc/column_types.hpp"
#include "sources/odbc/mysql_dialect.hpp"
#include "sources/odbc/postgres_dialect.hpp"

namespace gmsync::odbc {
namespace {

/// These products enforce primary keys, unlike Hive, where one is only a remark.
class KeyedDialect : public Dialect {
public:
    using Dialect::Dialect;

    [[nodiscard]] bool enforces_primary_keys() const override { return true; }
};

/// Spells text as Oracle's ASCIISTR() does and its UNISTR() reads, if it has no backslash.
std::string oracle_escaped(std::string_view text) {
    std::string escaped;
    for (const unsigned unit : to_utf16(text))
        escaped += unit < 0x80 ? std::string(1, static_cast<char>(unit)) : fmt::format("\\{:04X}", unit);
    return escaped;
}

bool is_schema_of_oracle_11(const std::string& schema) {
    return is_like(schema, {"ANONYMOUS",     "APEX_*",  "APPQOSSYS",  "CTXSYS",  "DBSNMP",
                            "DIP",           "EXFSYS",  "FLOWS_*",    "MDDATA",  "MDSYS",
                            "MGMT_VIEW",     "OLAPSYS", "ORACLE_OCM", "ORDDATA", "ORDPLUGINS",
                            "ORDSYS",        "OUTLN",   "OWBSYS*",    "PUBLIC",  "SI_INFORMTN_SCHEMA",
                            "SPATIAL_*_USR", "SYSMAN",  "SYSTEM",     "WMSYS",   "XDB",
                            "XS$NULL"});
}

constexpr const char* oracle_tables = R"(SELECT t.TABLE_NAME, t.COMMENTS, s.NUM_ROWS, NULL FROM ALL_TAB_COMMENTS t
    LEFT JOIN ALL_TABLES s ON s.OWNER = t.OWNER AND s.TABLE_NAME = t.TABLE_NAME)";

constexpr const char* oracle_columns = R"(SELECT t.TABLE_NAME, t.COLUMN_NAME, LOWER(t.DATA_TYPE) || CASE
        WHEN t.CHAR_LENGTH > 0 THEN '(' || t.CHAR_LENGTH || ')'
        WHEN t.DATA_TYPE = 'RAW' THEN '(' || t.DATA_LENGTH || ')'
        WHEN t.DATA_TYPE = 'NUMBER' AND t.DATA_SCALE IS NOT NULL
            THEN '(' || COALESCE(t.DATA_PRECISION, 38) || ',' || t.DATA_SCALE || ')'
        ELSE '' END,
    c.COMMENTS, NULL, NULL, 0, 1, CASE t.NULLABLE WHEN 'Y' THEN 'YES' ELSE 'NO' END
FROM ALL_TAB_COLUMNS t LEFT JOIN ALL_COL_COMMENTS c
    ON c.OWNER = t.OWNER AND c.TABLE_NAME = t.TABLE_NAME AND c.COLUMN_NAME = t.COLUMN_NAME)";

constexpr const char* oracle_index_columns = R"(SELECT t.TABLE_NAME,
    CASE WHEN k.INDEX_NAME IS NULL THEN t.INDEX_NAME ELSE 'PRIMARY' END,
    CASE t.UNIQUENESS WHEN 'UNIQUE' THEN 0 ELSE 1 END, c.COLUMN_POSITION, c.COLUMN_NAME
FROM ALL_INDEXES t JOIN ALL_IND_COLUMNS c ON c.INDEX_OWNER = t.OWNER AND c.INDEX_NAME = t.INDEX_NAME
    LEFT JOIN ALL_CONSTRAINTS k ON k.OWNER = t.TABLE_OWNER AND k.TABLE_NAME = t.TABLE_NAME
        AND k.INDEX_NAME = t.INDEX_NAME AND k.CONSTRAINT_TYPE = 'P')";

constexpr const char* oracle_partitions =
    "SELECT t.TABLE_NAME, t.PARTITION_NAME, t.HIGH_VALUE, t.NUM_ROWS FROM ALL_TAB_PARTITIONS t";

class OracleDialect final : public KeyedDialect {
public:
    using KeyedDialect::KeyedDialect;

    void enter(const std::string& schema) override {
        KeyedDialect::enter(schema);
        connection_.doubt_absence();
        require_unicode_client();
        connection_.query("ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'");
    }

    /// ORA-00942 is also the answer to an account without a grant, so only the dictionary can show a drop.
    void begin(const std::string& table) override {
        try {
            KeyedDialect::begin(table);
        } catch (const Error&) {
            if (connection_.missed_table() && is_surely_dropped(table)) throw table_absent();
            throw;
        }
    }

    SourceClock clock() override {
        return clock_from(
            "SELECT TO_CHAR(SYS_EXTRACT_UTC(SYSTIMESTAMP), 'YYYY-MM-DD HH24:MI:SS.FF6'), "
            "3600 * EXTRACT(TIMEZONE_HOUR FROM SYSTIMESTAMP) + 60 * EXTRACT(TIMEZONE_MINUTE FROM SYSTIMESTAMP) FROM "
            "DUAL");
    }

    /// Oracle's numbers are decimals of up to 38 digits, which the driver calls doubles, so they are read as text.
    void retype(SourceColumn& column) const override {
        if (column.type.is_floating() && !column.declared.starts_with("binary_")) column.type = {ValueKind::Text};
    }

    [[nodiscard]] Term term(const SourceColumn& column, const std::string& expression) const override {
        if (!is_like(column.declared, {"*time zone*"})) return KeyedDialect::term(column, expression);
        const std::string zoned =
            is_like(column.declared, {"*local*"}) ? "(" + expression + " AT TIME ZONE 'UTC')" : expression;
        return {fmt::format("TO_CHAR({}, 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM')", zoned), Reading::Text};
    }

    std::vector<std::string> schemas() override {
        std::vector<std::string> names;
        try {
            for (const auto& row : connection_.query("SELECT USERNAME FROM ALL_USERS WHERE ORACLE_MAINTAINED = 'N'"))
                names.push_back(row.at(0));
        } catch (const Error& error) {
            // That column came with version 12.
            if (error.fault() != Fault::Failed) throw;
            names = KeyedDialect::schemas();
            std::erase_if(names, is_schema_of_oracle_11);
        }
        return names;
    }

    [[nodiscard]] std::optional<DescriptionQueries> description_queries(
        std::span<const std::string> tables) const override {
        const auto where = [&](std::string_view owner) {
            return fmt::format(" WHERE t.{} = {} AND t.TABLE_NAME IN ({})", owner, text_literal(scope_.schema),
                               text_list(tables));
        };
        return DescriptionQueries{oracle_tables + where("OWNER"),
                                  oracle_columns + where("OWNER") + " ORDER BY t.COLUMN_ID",
                                  oracle_index_columns + where("TABLE_OWNER"),
                                  oracle_partitions + where("TABLE_OWNER") + " ORDER BY t.PARTITION_POSITION"};
    }

private:
    /// A statement passes through the database's character set, so the sample is sent as escapes. That set may lack
    /// some of its letters, so the server also says, in ASCII, what a VARCHAR2 keeps of them.
    void require_unicode_client() {
        constexpr std::string_view sample = "éłжαשعก€观한😀";
        const Result result = connection_.query(
            fmt::format("SELECT UNISTR({0}), TO_CHAR(UNISTR({0})), ASCIISTR(TO_CHAR(UNISTR({0}))) FROM DUAL",
                        text_literal(oracle_escaped(sample))));
        if (!result.empty() && result[0].at(0) == sample && oracle_escaped(result[0].at(1)) == result[0].at(2)) return;
        throw Error(Fault::Usage, msg::driver_alters_text(connection_.address()).with_advice(msg::set_nls_lang()));
    }

    bool is_surely_dropped(const std::string& table) {
        const std::string owner = scope_.schema.empty() ? "USER" : text_literal(scope_.schema);
        const Result reads_whole_schema = connection_.query(
            fmt::format("SELECT 1 FROM DUAL WHERE USER = {} OR EXISTS (SELECT 1 FROM SESSION_PRIVS WHERE PRIVILEGE IN "
                        "('SELECT ANY TABLE', 'READ ANY TABLE'))",
                        owner));
        if (!reads_whole_schema.empty()) return true;
        try {
            return connection_
                .query(fmt::format("SELECT 1 FROM DBA_OBJECTS WHERE OWNER = {} AND OBJECT_NAME = {}", owner,
                                   text_literal(table)))
                .empty();
        } catch (const Error& error) {
            // Most accounts may not read that view.
            if (error.fault() != Fault::Failed) throw;
            return false;
        }
    }
};

}  // namespace

std::unique_ptr<Dialect> dialect_for(std::string_view product, Connection& connection) {
    if (is_like(product, {"MariaDB", "MySQL"})) return mysql_dialect(connection);
    if (is_like(product, {"PostgreSQL"})) return postgres_dialect(connection);
    if (is_like(product, {"Oracle*"})) return std::make_unique<OracleDialect>(connection);
    if (is_like(product, {"Microsoft SQL Server", "DM *"})) return std::make_unique<KeyedDialect>(connection);
    return std::make_unique<Dialect>(connection);
}

}  // namespace gmsync::odbc
