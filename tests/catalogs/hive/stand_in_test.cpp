#include <sys/resource.h>

#include "catalogs/hive/hive_checks.hpp"
#include "support/hive_stand_in.hpp"

using namespace support;
using gmsync::Error;
using gmsync::Fault;

namespace {

struct StandInCatalog {
    HiveStandIn hive;
    std::unique_ptr<gmsync::Catalog> catalog = hive_catalog(hive.settings());

    /// Field 0 is the result, and any other an exception.
    void answer(const std::string& method, int field, const thrift::Encoded& value) {
        hive.spoil(method, [=](const thrift::Call& call) { return HiveStandIn::Answer{reply(call, field, value)}; });
    }

    void fail(const std::string& method, const std::string& cause) {
        answer(method, 1, thrift::record({{1, thrift::text(cause)}}));
    }

    void forget(const std::string& method) {
        hive.spoil(method, [](const thrift::Call& call) { return HiveStandIn::Answer{unknown_method_reply(call)}; });
    }

    void answer_with_table(const thrift::Encoded& table) {
        answer("get_table_objects_by_name_req", 0, thrift::record({{1, list(thrift::Type::Struct, {table})}}));
    }
};

std::int64_t peak_memory_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

}  // namespace

// This comes first, so that no other test has raised the peak.
TEST_CASE_METHOD(StandInCatalog, "a million partitions come in order, in flat memory", "[memory]") {
    hive.create_table("events");
    hive.add_partitions("events", 1'000'000);
    const std::int64_t before = peak_memory_bytes();
    std::string last;
    int good = 0;
    catalog->partitions("dw", "events", [&](std::span<const gmsync::CatalogPartition> page) {
        for (const gmsync::CatalogPartition& partition : page) {
            good += partition.name > last && partition.definition.ends_with(partition.name);
            last = partition.name;
        }
    });
    CHECK(good == 1'000'000);
    CHECK(peak_memory_bytes() - before < 8 << 20);
    CHECK(hive.calls_of("get_partitions_by_names") == 1000);
    CHECK(hive.connections() == 1);
}

TEST_CASE_METHOD(StandInCatalog, "the contract is kept with the calls of Hive 4, and with those of Hive 1") {
    const std::string suffix = GENERATE("", "_req");
    forget("get_table" + suffix);
    forget("get_table_objects_by_name" + suffix);
    check_catalog_contract(hive, gmsync::make_hive_catalog);
}

TEST_CASE_METHOD(StandInCatalog, "a thousand tables take ten calls") {
    Names names;
    while (names.size() < 1000) hive.create_table(names.emplace_back("t" + std::to_string(names.size())));
    CHECK(catalog->describe("dw", names).size() == 1000);
    CHECK(hive.calls_of("get_table_objects_by_name_req") == 10);
    CHECK(hive.calls_of("get_table_req") == 0);
}

TEST_CASE_METHOD(StandInCatalog, "a forbidden table is left out, and is not dropped") {
    hive.create_table("orders");
    hive.create_table("salaries");
    hive.forbid("salaries");
    const Names names{"gone", "orders", "salaries"};
    const auto tables = catalog->describe("dw", names);
    REQUIRE(tables.size() == 1);
    CHECK(tables[0].name == "orders");
    CHECK(catalog->dropped("dw", names) == Names{"gone"});
}

TEST_CASE_METHOD(StandInCatalog, "a failure in the metastore is never an empty answer") {
    hive.create_partitioned_table("events");
    const auto says_why = fails_as(Fault::Failed, "with: pool exhausted; see");
    const std::string cause = "pool exhausted\n\tat a long stack trace";
    fail("get_partitions_by_names", cause);
    CHECK_THROWS_MATCHES(partitions_of(*catalog, "dw", "events"), Error, says_why);
    for (const char* method : {"get_all_tables", "get_table_req", "get_table_objects_by_name_req"}) fail(method, cause);
    CHECK_THROWS_MATCHES(catalog->tables("dw"), Error, says_why);
    CHECK_THROWS_MATCHES(catalog->describe("dw", Names{"events"}), Error, says_why);
    CHECK_THROWS_MATCHES(catalog->dropped("dw", Names{"events"}), Error, says_why);
    CHECK(hive.connections() == 1);
}

TEST_CASE_METHOD(StandInCatalog, "a table that goes between two pages fails its partitions") {
    hive.create_table("events");
    hive.add_partitions("events", 2500);
    CHECK(partitions_of(*catalog, "dw", "events").size() == 2500);
    CHECK_THROWS_MATCHES(catalog->partitions("dw", "events", [&](auto) { hive.drop_table("events"); }), Error,
                         fails_as(Fault::Absent, "dw.events"));
}

TEST_CASE_METHOD(StandInCatalog, "a partition whose name does not spell its values is still given") {
    using namespace thrift;
    hive.create_table("events");
    answer("get_partition_names", 0, list(Type::Text, {text("batch=__HIVE_DEFAULT_PARTITION__")}));
    answer("get_partitions_by_names", 0,
           list(Type::Struct, {record({{1, list(Type::Text, {text("")})},
                                       {6, record({{2, text("hdfs://lake/nulls")}})},
                                       {7, text_map({{"numRows", "10"}, {"totalSize", "2048"}})}})}));
    CHECK(partitions_of(*catalog, "dw", "events").at("batch=__HIVE_DEFAULT_PARTITION__") == "hdfs://lake/nulls");
}

TEST_CASE_METHOD(StandInCatalog, "a reply that is cut anywhere fails, and the next call connects again") {
    hive.create_table("orders");
    const thrift::Encoded names = list(thrift::Type::Text, {thrift::text("orders")});
    const std::size_t whole = reply({"get_all_tables"}, 0, names).size();
    for (std::size_t size = 0; size < whole; ++size) {
        hive.spoil("get_all_tables", [&names, size](const thrift::Call& call) {
            return HiveStandIn::Answer{.bytes = reply(call, 0, names).substr(0, size), .hangs_up = true};
        });
        CHECK_THROWS_MATCHES(catalog->tables("dw"), Error, fails_as(Fault::Transient, "the connection"));
    }
    hive.spoil("get_all_tables", {});
    CHECK(catalog->tables("dw").size() == 1);
}

TEST_CASE_METHOD(StandInCatalog, "the timeout ends a silent call, and one that never finishes") {
    const bool drips = GENERATE(false, true);
    hive.spoil("get_all_tables", [=](const thrift::Call& call) {
        return HiveStandIn::Answer{.bytes = reply(call, 0, list_head(thrift::Type::Text, 100'000)), .repeats = drips};
    });
    CHECK_THROWS_MATCHES(hive_catalog(hive.settings_with("", "?timeout=1s"))->tables("dw"), Error,
                         fails_as(Fault::Transient, "raise timeout"));
}

TEST_CASE_METHOD(StandInCatalog, "a reply that is too large or too deep is refused before it is held") {
    using namespace thrift;
    Encoded deep = record({});
    for (int depth = 0; depth < 200; ++depth) deep = record({{1, deep}});
    const Encoded endless_text{Type::Text, i32(1 << 30).bytes};
    const Encoded empty_columns{Type::List, list_head(Type::Struct, 300'000).bytes + std::string(300'000, '\0')};
    for (const Encoded& table : {record({{99, deep}}), record({{1, endless_text}}), record({{99, endless_text}}),
                                 record({{8, list_head(Type::Struct, 2'000'000'000)}}),
                                 record({{7, record({{1, empty_columns}})}, {8, empty_columns}})}) {
        answer_with_table(table);
        CHECK_THROWS_MATCHES(catalog->describe("dw", Names{"orders"}), Error,
                             fails_as(Fault::Failed, "larger or deeper"));
    }
    CHECK(catalog->databases() == Names{"dw"});
}

TEST_CASE_METHOD(StandInCatalog, "another kind of server is named as such") {
    hive.spoil("get_all_databases",
               [](const thrift::Call&) { return HiveStandIn::Answer{"HTTP/1.1 400 Bad Request\r\n\r\n"}; });
    CHECK_THROWS_MATCHES(catalog->test_connection(), Error, fails_as(Fault::Failed, "check the port"));
    answer("get_all_databases", 0, list(thrift::Type::I32, {thrift::i32(0)}));
    CHECK_THROWS_MATCHES(catalog->test_connection(), Error, fails_as(Fault::Failed, "check the port"));
    forget("get_all_databases");
    CHECK_THROWS_MATCHES(catalog->test_connection(), Error, fails_as(Fault::Failed, "HiveServer2"));
}

TEST_CASE_METHOD(StandInCatalog, "an old metastore's demand for SASL is answered with the way round Kerberos") {
    hive.spoil("get_all_databases", [](const thrift::Call&) {
        return HiveStandIn::Answer{.bytes = "\x04" + thrift::text("Invalid status -128").bytes, .hangs_up = true};
    });
    CHECK_THROWS_MATCHES(catalog->test_connection(), Error, fails_as(Fault::Failed, "hive+mysql://"));
}

TEST_CASE_METHOD(StandInCatalog, "a location loses its credentials, and nothing else") {
    using namespace thrift;
    const auto shown = [&](const std::string& location) {
        answer_with_table(record({{1, text("orders")}, {7, record({{2, text(location)}})}}));
        return catalog->describe("dw", Names{"orders"}).at(0).properties.at("location");
    };
    CHECK(shown("s3a://KEY:se/cret@bucket/orders") == "s3a://bucket/orders");
    for (const char* location : {"hdfs://lake:8020/a@b", "abfss://box@lake.invalid/orders", "file:/orders", "s3://b"})
        CHECK(shown(location) == location);
}

TEST_CASE_METHOD(StandInCatalog, "Hive's own databases are left out") {
    using namespace thrift;
    answer("get_all_databases", 0, list(Type::Text, {text("sys"), text("dw")}));
    CHECK(catalog->databases() == Names{"dw", "sys"});
    answer("get_all_databases", 0, list(Type::Text, {text("sys"), text("information_schema"), text("dw")}));
    CHECK(catalog->databases() == Names{"dw"});
}

TEST_CASE_METHOD(StandInCatalog, "the feed gives a backlog whole, and says when the log was cleaned up or restored") {
    hive.create_table("earlier");
    const auto feed = catalog->open_feed();
    CHECK(feed->next({}).empty());
    hive.log_event("CREATE_FUNCTION", "");
    for (int i = 0; i < 250; ++i) hive.create_table("T" + std::to_string(i));
    const Hints hints = hints_until(*feed, {"dw", "t249"});
    CHECK(hints.size() == 250);

    hive.create_table("unseen");
    hive.clean_up_log();
    CHECK(hints_until(*feed, {}).size() == 1);
    hive.create_table("later");
    CHECK(hints_until(*feed, {"dw", "later"}).size() == 1);

    answer("get_current_notificationEventId", 0, thrift::record({{1, thrift::i64(7)}}));
    CHECK(hints_until(*feed, {}).size() == 1);
}

TEST_CASE_METHOD(StandInCatalog, "a rename's old name is read from a packed message, and else its database is hinted") {
    const auto feed = catalog->open_feed();
    // This is {"db":"Old_Db","table":"old_name"}, through gzip and base64.
    hive.log_event("ALTER_TABLE", "renamed", "H4sIAAAAAAAAA6tWSklSslLyz0mJd0lS0lEqSUzKSQUK5AMF8hJzU5VqAfVgeSsiAAAA");
    CHECK(hints_until(*feed, {"dw", "renamed"}) == Hints{{"dw", "renamed"}, {"old_db", "old_name"}});
    for (const std::string& message :
         Names{"", "H4sIAAAA", R"({"db": 1, "table": 2})", "{\"db\":" + std::string(99'999, '[')}) {
        hive.log_event("ALTER_TABLE", "renamed", message);
        CHECK(hints_until(*feed, {"dw", "renamed"}) == Hints{{"dw"}, {"dw", "renamed"}});
    }
}

TEST_CASE_METHOD(StandInCatalog, "a log that is not kept, or not granted, is refused with the remedy") {
    answer("get_config_value", 0, thrift::text("vendor.AuditListener"));
    CHECK_THROWS_MATCHES(catalog->open_feed(), Error, fails_as(Fault::Usage, "DbNotificationListener"));
    hive.create_table("orders");
    CHECK(catalog->open_feed() != nullptr);
    answer("get_config_value", 0, thrift::text(""));
    CHECK_THROWS_MATCHES(catalog->open_feed(), Error, fails_as(Fault::Usage, "DbNotificationListener"));
    fail("get_current_notificationEventId", "User gmsync is not allowed to perform this API call");
    CHECK_THROWS_MATCHES(catalog->open_feed(), Error, fails_as(Fault::Usage, "hadoop.proxyuser"));
}

TEST_CASE_METHOD(StandInCatalog, "a wrong URL is refused before anything is connected") {
    for (const auto& [settings, advice] : std::map<std::string, std::string>{
             {hive.settings_with("", "/dw"), "write hive://HOST:9083"},
             {hive.settings_with("", "?principal=hive"), "unknown parameter 'principal'"},
             {hive.settings_with("", "?ssl-ca=ca.pem"), "secure=true"},
             {R"({"url": "hive+sqlite:///metastore.db"})", "hive+mysql://"}})
        CHECK_THROWS_MATCHES(hive_catalog(settings), Error, fails_as(Fault::Usage, advice));
    CHECK(hive.connections() == 0);
}
