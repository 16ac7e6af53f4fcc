#include <catch2/catch.hpp>

#include "policy/catalog/breaking.hpp"
#include "policy/catalog/inclusion.hpp"
#include "policy/catalog/pending_hints.hpp"

using namespace gmsync;
using namespace std::chrono_literals;

TEST_CASE("a type is widened only if it holds every value that it held") {
    const auto [narrow, wide] = GENERATE(table<const char*, const char*>({
        {"int(11)", "bigint"},
        {"int unsigned", "bigint"},
        {"int", "decimal(12,2)"},
        {"decimal(10,2)", "decimal(12,4)"},
        {"varchar(20)", "text"},
        {"character varying(20)", "character varying"},
        {"character varying(70000)", "text"},
        {"character varying(10)[]", "character varying(20)[]"},
        {"float", "double"},
        {"date", "datetime"},
        {"datetime", "datetime(3)"},
        {"enum('a')", "enum('a','b')"},
    }));
    CHECK(is_widening(narrow, wide));
    CHECK_FALSE(is_widening(wide, narrow));
}

TEST_CASE("a type is read whatever its letter case, its characters and its numbers") {
    CHECK(is_widening("DATE", "date"));
    CHECK_FALSE(is_widening("\u212a\u212a(1)", "int"));
    CHECK_FALSE(is_widening("decimal(9223372036854775807,-1)", "decimal(10,2)"));
}

TEST_CASE("a database is passed over only if none of its tables can be included") {
    const CatalogSystem system{.include = {"ods*.*", "dw.fact_*"}, .exclude = {"*.tmp_*", "ods_old.*"}};
    CHECK(is_included(system, "ODS", "orders"));
    CHECK_FALSE(is_included(system, "ods", "tmp_1"));
    CHECK_FALSE(is_included(system, "dw", "dim_day"));
    CHECK(may_include(system, "dw"));
    CHECK_FALSE(may_include(system, "ods_old"));
    CHECK_FALSE(may_include(system, "test"));
}

TEST_CASE("a table that never settles is described each minute, and once more when it does") {
    PendingHints pending;
    SteadyTime now;
    int descriptions = 0;
    for (int step = 0; step < 1500; ++step) {
        pending.add({"db", "hot"}, now);
        descriptions += static_cast<int>(pending.take_due(now += 100ms).size());
    }
    CHECK(descriptions == 2);
    CHECK(pending.take_due(now + 5s).size() == 1);
    CHECK(pending.take_due(now + 1h).empty());
}
