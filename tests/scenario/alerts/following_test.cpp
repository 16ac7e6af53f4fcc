#include "scenario/alerts/services.hpp"
#include "support/followed_site.hpp"
#include "support/proxy.hpp"

using namespace support;

TEST_CASE("follow tells of an outage, a changed table and deleted rows as they happen, and sends heartbeats") {
    Services services;
    FollowedSite site(fresh_database(Engine::Sqlite));
    create_jobs(site);
    Proxy proxy(site.source.server().port());
    site.environment["GMSYNC_SOURCE"] = site.source_url(proxy.port());
    configure(site, {{"notify", {services.channel("webhook")}}, {"heartbeat_url", services.heartbeat_url()}});
    const auto next_message = [&] {
        Strings messages;
        site.await("an alert comes", [&] { return !(messages = services.take_alerts()).empty(); });
        return messages;
    };
    site.start_following();
    site.await("a heartbeat comes", [&] { return !services.take("heartbeat").empty(); });

    site.source.run("ALTER TABLE note ADD COLUMN extra INT");
    CHECK(next_message() == Strings{"firing schema_changed note"});
    site.source.run("DELETE FROM job WHERE id = 4");
    CHECK(next_message() == Strings{"firing rows_deleted job"});

    proxy.cut_after(0);
    CHECK(next_message() == Strings{"firing unreachable source"});
    site.await("status shows the outage", [&] { return site.gmsync({"status", "--check"}).exit_code == 3; });
    proxy.mend();
    CHECK(next_message() == Strings{"resolved unreachable source"});
    CHECK(site.gmsync({"status", "--check"}).exit_code == 0);

    site.source.run("DROP TABLE note");
    CHECK(next_message() == Strings{"firing failed note"});
    site.stop_following();
    CHECK(services.take_alerts().empty());
}

TEST_CASE("a follow that cannot start is an alert, which a good sync does not resolve") {
    Services services;
    SqliteSite site;
    create_notes(site);
    configure(site, {{"notify", {services.channel("webhook")}}});
    const bool has_bad_descriptor = GENERATE(false, true);
    for (int start = 0; start < 2; ++start) {
        if (has_bad_descriptor) site.describe("note", R"({"knd": "master"})");
        CHECK(site.gmsync({"follow"}).exit_code != 0);
        site.describe("note", "{}");
        site.sync();
    }
    CHECK(services.take_alerts() == Strings{"firing failed follow"});
}

TEST_CASE("the GRANT in a chat's alert can be pasted") {
    Services services;
    FollowedSite site(fresh_database(Engine::Sqlite));
    site.source.run(fmt::format("REVOKE REPLICATION SLAVE ON *.* FROM '{}'@'127.0.0.1'", site.reader));
    configure(site, {{"notify", {services.channel("dingtalk")}}});
    CHECK(site.gmsync({"follow"}).exit_code == 2);
    CHECK_THAT(services.take_texts("dingtalk").at(0), Contains(fmt::format("TO '{}'@'127.0.0.1'", site.reader)));
}
