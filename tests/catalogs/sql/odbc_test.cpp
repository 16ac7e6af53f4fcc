#include "catalogs/sql/odbc_description.hpp"
#include "catalogs/sql/products.hpp"
#include "catalogs/sql/sql_checks.hpp"

namespace gmsync::sql_catalog_tests {
namespace {

OdbcEndpoint odbc_endpoint_of(const CataloguedOdbc& system) {
    return std::get<OdbcEndpoint>(std::get<Endpoint>(system_from(system.settings()).location));
}

TEST_CASE("ODBC keeps the catalog's contract") {
    CataloguedOdbc system(GENERATE(Engine::Postgres, Engine::Mysql));
    check_catalog_contract(system, make_sql_catalog);
}

TEST_CASE("a product that gmsync does not know is described by ODBC's own functions") {
    const Engine engine = GENERATE(Engine::Postgres, Engine::Mysql);
    CataloguedOdbc system(engine);
    const auto catalog = catalog_at(odbc_endpoint_of(system), "Unheard-of");
    const std::string database = engine == Engine::Postgres ? "public" : "main";
    CHECK(catalog->databases() == Strings{database});

    Strings tables{"titles"};
    for (char letter = 'a'; letter < 'm'; ++letter) system.create_table(tables.emplace_back(1, letter));
    system.sql().run("CREATE VIEW titles AS SELECT title FROM a");
    std::ranges::sort(tables);
    CHECK(listed_in(*catalog, database) == tables);
    const std::vector<CatalogTable> all = catalog->describe(database, tables);
    REQUIRE(all.size() == tables.size());
    CHECK(all.back().type == "view");
    CHECK(columns_in_words(all.front()) == columns_in_words(description_of(*catalog, database, "a")));
    CHECK(columns_in_words(all.front()).at(1) == "title|varchar(40)|null||");
    CHECK(catalog->dropped(database, Strings{"a", "missing"}) == Strings{"missing"});
}

TEST_CASE("tables and views are described through ODBC") {
    const Engine engine = GENERATE(Engine::Postgres, Engine::Mysql);
    CataloguedOdbc system(engine);
    system.sql().run(R"(CREATE TABLE card (id DATE PRIMARY KEY, code TEXT NOT NULL, day DATE);
        CREATE UNIQUE INDEX by_day ON card (day); CREATE VIEW codes AS SELECT code FROM card)");
    system.sql().run(engine == Engine::Postgres
                         ? "COMMENT ON TABLE card IS 'Cards'; COMMENT ON COLUMN card.day IS '日期'"
                         : "ALTER TABLE card COMMENT 'Cards', MODIFY day DATE COMMENT '日期'");
    const auto catalog = catalog_of(system);
    CHECK(catalog->databases() == Strings{system.database()});
    const CatalogTable card = description_of(*catalog, system.database(), "card");
    CHECK(card.comment == "Cards");
    CHECK(columns_in_words(card) ==
          Strings{"id|date|not null|primary|", "code|text|not null||", "day|date|null|unique|日期"});
    CHECK(card.properties.at("indexes") == "PRIMARY KEY (id); UNIQUE by_day (day)");
    const CatalogTable codes = description_of(*catalog, system.database(), "codes");
    CHECK(codes.type == "view");
    CHECK(codes.comment.empty());
}

TEST_CASE("tables behind ODBC may have any name") {
    CataloguedOdbc system(GENERATE(Engine::Postgres, Engine::Mysql));
    check_odd_names(system, *catalog_of(system), {"Card", "card"});
}

TEST_CASE("every schema is collected through ODBC, or the one that is named") {
    CataloguedOdbc system;
    system.sql().run("CREATE SCHEMA sales; CREATE TABLE sales.deal (id INT)");
    CHECK(catalog_of(system)->databases() == Strings{"public", "sales"});
    const auto catalog = catalog_by_url(system.url_for("tester", system.port()) + ";SourceSchema=sales");
    CHECK(catalog->databases() == Strings{"sales"});
    CHECK(described_of(*catalog, "sales", {"deal"}) == Strings{"deal"});
    system.sql().run("DROP SCHEMA sales CASCADE");
    CHECK(catalog->dropped("sales", Strings{"deal"}) == Strings{"deal"});
    CHECK_THROWS_WITH(catalog->test_connection(), Catch::Contains("has no schema 'sales'"));
}

TEST_CASE("what MariaDB hides from an account is not dropped through ODBC either") {
    CataloguedOdbc system(Engine::Mysql);
    const Strings tables{"doomed", "hidden", "narrowed", "whole"};
    for (const std::string& table : tables) system.create_table(table);
    const std::string user = dynamic_cast<MysqlDatabase&>(system.sql()).create_reader("secret", {"doomed", "whole"});
    system.sql().run(fmt::format("GRANT SELECT (id) ON narrowed TO {}@'127.0.0.1'; DROP TABLE doomed", user));
    const auto catalog = catalog_by_url(
        replace_all(system.url_for(user, system.port()), ";Database=" + system.database(), "") + ";PWD=secret");
    CHECK(catalog->databases() == Strings{system.database()});
    CHECK(listed_in(*catalog, system.database()) == Strings{"narrowed", "whole"});
    CHECK(described_of(*catalog, system.database(), tables) == Strings{"whole"});
    CHECK(catalog->dropped(system.database(), tables) == Strings{"doomed"});
}

// PostgreSQL stands in for Oracle's dictionary. That tests what gmsync makes of the answers, and not that Oracle gives
// them.
TEST_CASE("Oracle's schemas and tables are read from its dictionary") {
    CataloguedOdbc system;
    system.sql().run(R"(
        CREATE SCHEMA app; CREATE SCHEMA xdb; CREATE TABLE app.card (id INT);
        CREATE TABLE all_users (username, oracle_maintained) AS VALUES ('app', 'N'), ('xdb', 'Y');
        CREATE TABLE all_tables (owner, table_name, num_rows) AS VALUES ('app', 'card', 7);
        CREATE TABLE all_tab_comments (owner, table_name, comments) AS VALUES ('app', 'card', 'Cards');
        CREATE TABLE all_tab_columns (owner, table_name, column_name, column_id, data_type, char_length, data_length,
                data_precision, data_scale, nullable) AS VALUES
            ('app', 'card', 'CODE', 2, 'VARCHAR2', 8, 32, NULL, NULL, 'Y'),
            ('app', 'card', 'ID', 1, 'NUMBER', 0, 22, 10, 0, 'N'), ('xdb', 'card', 'OTHER', 1, 'DATE', 0, 7, 0, 0, 'Y');
        CREATE TABLE all_col_comments (owner, table_name, column_name, comments) AS VALUES ('app', 'card', 'ID', 'Key');
        CREATE TABLE all_indexes (owner, index_name, table_owner, table_name, uniqueness) AS VALUES
            ('app', 'SYS_C1', 'app', 'card', 'UNIQUE'), ('app', 'BY_CODE', 'app', 'card', 'NONUNIQUE');
        CREATE TABLE all_ind_columns (index_owner, index_name, column_position, column_name) AS VALUES
            ('app', 'SYS_C1', 1, 'ID'), ('app', 'BY_CODE', 1, 'CODE');
        CREATE TABLE all_constraints (owner, table_name, index_name, constraint_type) AS VALUES
            ('app', 'card', 'SYS_C1', 'P');
        CREATE TABLE all_tab_partitions (table_owner, table_name, partition_name, partition_position, high_value,
            num_rows) AS VALUES ('app', 'card', 'P1', 1, 'MAXVALUE', 7))");
    odbc::Connection connection(odbc_endpoint_of(system), {});
    connection.open();
    const std::unique_ptr<odbc::Dialect> dialect = odbc::dialect_for("Oracle", connection);
    CHECK(dialect->schemas() == Strings{"app"});
    system.sql().run("ALTER TABLE all_users DROP oracle_maintained");
    CHECK(dialect->schemas() == Strings{"app"});

    dialect->turn_to("app");
    const CatalogTable card = odbc::catalog_tables(connection, *dialect, Strings{"card"}).at(0);
    CHECK(card.comment == "Cards");
    CHECK(card.statistics.rows == 7);
    CHECK(card.is_partitioned);
    CHECK(columns_in_words(card) == Strings{"ID|number(10,0)|not null|primary|Key", "CODE|varchar2(8)|null||"});
    CHECK(card.properties.at("indexes") == "BY_CODE (CODE); PRIMARY KEY (ID)");
    CHECK(odbc::catalog_partitions(connection, *dialect, "card").at(0).definition == "MAXVALUE");
}

}  // namespace
}  // namespace gmsync::sql_catalog_tests
