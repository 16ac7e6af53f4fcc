#include "catalogs/s3/bucket_stand_in.hpp"
#include "db/s3/bucket.hpp"

using namespace support;
using gmsync::Fault;

namespace {

gmsync::s3::Location located(const std::string& url, const Properties& variables = {}) {
    return gmsync::s3::locate(std::get<gmsync::ServiceAddress>(system_from(R"({"url": ")" + url + "\"}").location),
                              "lake",
                              [&](const char* name) { return variables.contains(name) ? variables.at(name) : ""; });
}

}  // namespace

TEST_CASE_METHOD(BucketStandIn, "markers, hidden and temporary files make no table") {
    for (const char* key : {"t/x.csv", "t/_SUCCESS", "t/.x.csv.crc", "t/y.csv.tmp", "t/y.csv._COPYING_", "t_$folder$",
                            "pictures/a.png", "u/_temporary/0/x.csv", "u/.hive-staging_a=1/x.csv", "ods/v/dt=1/x.orc"})
        put(key, "id\n");
    put("empty/x.csv", "");
    const auto listed = catalog->tables("lake");
    REQUIRE(names_of(listed) == Lines{"ods/v", "t"});
    CHECK(listed[1].statistics->bytes == 3);
    const gmsync::CatalogTable orc = described(*catalog, "ods/v");
    CHECK(orc.properties == Properties{{"format", "orc"}});
    CHECK(column_lines(orc.columns) == Lines{"dt string? partition"});

    INFO("a table that is being overwritten is not dropped, and one that holds only other tables is");
    CHECK(catalog->dropped("lake", Lines{"ods", "t", "u"}) == Lines{"ods"});
}

TEST_CASE_METHOD(BucketStandIn, "each partition comes once, however its files are spread") {
    for (const char* key :
         {"t/d=1/a.csv", "t/d=1/h=1/a.csv", "t/d=1/z.csv", "t/d=10/bucket0/a.csv", "t/inner/d=2/a.csv", "t/loose.csv"})
        put(key, "id\n");
    const auto partitions = partitions_of(*catalog, "t");
    REQUIRE(names_of(partitions) == Lines{"d=1/h=1", "d=1", "d=10"});
    CHECK(partitions[1].statistics.bytes == 6);
}

TEST_CASE_METHOD(BucketStandIn, "many tables are described from one listing") {
    Lines names;
    while (names.size() < 30) put(names.emplace_back("ods/t" + std::to_string(names.size())) + "/x.csv", "id\n");
    put("other/x.csv", "id\n");
    CHECK(catalog->describe("lake", names).size() == 30);
    CHECK(server.take_requests().size() == 30 / 3 + 30);
}

TEST_CASE_METHOD(BucketStandIn, "a page that fails is never the end of a listing") {
    for (int i = 0; i < 5; ++i) put("t/d=" + std::to_string(i) + "/x.csv", "id\n");
    const auto check_fails = [&](Fault fault, int status, const std::string& body) {
        INFO(body.substr(0, 200));
        server.answer("continuation-token", status, body);
        failure_of(fault, [&] { catalog->tables("lake"); });
        failure_of(fault, [&] { catalog->describe("lake", Lines{"t"}); });
        failure_of(fault, [&] { partitions_of(*catalog, "t"); });
        failure_of(fault, [&] { catalog->dropped("lake", Lines{"t"}); });
    };
    check_fails(Fault::Transient, 503, "<Error><Code>SlowDown</Code></Error>");
    check_fails(Fault::Failed, 403, "<Error><Code>ExpiredToken</Code></Error>");
    check_fails(Fault::Failed, 200, "<html></html>");
    check_fails(Fault::Failed, 200, std::string(9 << 20, ' '));
    check_fails(Fault::Failed, 200, "<ListBucketResult><IsTruncated>false</IsTruncated><Contents>");
    std::string deep;
    for (int i = 0; i < 200'000; ++i) deep += "<a>";
    check_fails(Fault::Failed, 200, deep);
    for (const std::string page :
         {"<IsTruncated>true</IsTruncated>",
          "<IsTruncated>true</IsTruncated><NextContinuationToken>again</NextContinuationToken>",
          "<IsTruncated>false</IsTruncated><Contents><Key>t/d=0/x.csv</Key><Size>3</Size></Contents>",
          "<IsTruncated>false</IsTruncated><Contents><Key>t/z.csv</Key><Size>-1</Size></Contents>"})
        check_fails(Fault::Failed, 200, "<ListBucketResult>" + page + "</ListBucketResult>");
}

TEST_CASE_METHOD(BucketStandIn, "a folder that may not be listed is not dropped") {
    server.answer("prefix=secret", 403, "<Error><Code>AccessDenied</Code></Error>");
    CHECK(catalog->dropped("lake", Lines{"gone", "secret"}) == Lines{"gone"});
    CHECK(catalog->dropped("former-lake", Lines{"gone"}).empty());
}

TEST_CASE_METHOD(BucketStandIn, "a file that cannot be read stops nothing else") {
    put("sound/x.csv", "id\n");
    put("t/old.csv", "old\n");
    put("t/new.csv", "new\n");
    put("broken/x.parquet", "not Parquet");
    const Lines all{"broken", "sound", "t"};
    server.answer("new.csv", 403, "<Error><Code>InvalidObjectState</Code></Error>");
    const auto tables = catalog->describe("lake", all);
    REQUIRE(names_of(tables) == Lines{"sound", "t"});
    CHECK(names_of(tables[1].columns) == Lines{"old"});
    CHECK(catalog->dropped("lake", all).empty());

    INFO("a passing fault does not bring an older schema back");
    server.answer("new.csv", 500, "");
    CHECK(names_of(catalog->describe("lake", all)) == Lines{"sound"});
}

TEST_CASE_METHOD(BucketStandIn, "a session's token is sent and signed, and without a key nothing is") {
    httplib::Request seen;
    server.intercept([&](const httplib::Request& request, httplib::Response&) {
        seen.headers = request.headers;
        return false;
    });
    const auto header = [&](const char* name) {
        const auto held = server.lock();
        return seen.get_header_value(name);
    };
    const std::string url = "s3://lake?endpoint=http://" + server.address();
    gmsync::s3::Bucket(located(url, {{"AWS_ACCESS_KEY_ID", "key"},
                                     {"AWS_SECRET_ACCESS_KEY", "secret"},
                                     {"AWS_SESSION_TOKEN", "token"},
                                     {"AWS_REGION", "eu-west-1"}}))
        .test_listing("");
    CHECK(header("x-amz-security-token") == "token");
    CHECK_THAT(header("Authorization"), Catch::Contains("/eu-west-1/s3/") && Catch::Contains(";x-amz-security-token"));
    gmsync::s3::Bucket(located(url)).test_listing("");
    CHECK(header("Authorization").empty());
}

TEST_CASE("a bucket's URL follows from its endpoint, without any request") {
    CHECK(located("s3://b/p/?region=eu-west-1").bucket_url == "https://b.s3.eu-west-1.amazonaws.com");
    CHECK(located("s3://b/p/").prefix == "p/");
    CHECK(located("s3://b.c?region=cn-north-1").bucket_url == "https://s3.cn-north-1.amazonaws.com.cn/b.c");
    CHECK(located("s3://b?endpoint=oss-cn-hangzhou.aliyuncs.com").bucket_url ==
          "https://b.oss-cn-hangzhou.aliyuncs.com");
    CHECK(located("s3://b?endpoint=https://cos.ap-beijing.myqcloud.com/").bucket_url ==
          "https://b.cos.ap-beijing.myqcloud.com");
    CHECK(located("s3://b", {{"AWS_ENDPOINT_URL", "http://minio:9000"}}).bucket_url == "http://minio:9000/b");

    const Properties other_key{
        {"AWS_ACCESS_KEY_ID", "other"}, {"AWS_SECRET_ACCESS_KEY", "its"}, {"AWS_SESSION_TOKEN", "t"}};
    CHECK(located("s3://key:own@b", other_key).credentials.session_token.empty());
    CHECK(located("s3://other@b", other_key).credentials.secret_key == "its");
    for (const char* url :
         {"s3://key@b", "s3://minio:9000/b", "s3://b?endpoint=ftp://h", "s3://b?endpoint=http://h/path",
          "s3://b?addressing=host", "s3://b?region=a/b", "s3://b?secure=true&endpoint=http://h"}) {
        INFO(url);
        failure_of(Fault::Usage, [&] { located(url, other_key); });
    }
}

TEST_CASE_METHOD(BucketStandIn, "the columns come from the last partition by number, and not from that of NULLs") {
    for (const char* month : {"7", "8", "9", "__HIVE_DEFAULT_PARTITION__"})
        put(fmt::format("t/month={}/x.csv", month), "id\n");
    put("t/month=10/x.csv", "id,added\n");
    CHECK(column_lines(described(*catalog, "t").columns) ==
          Lines{"id string?", "added string?", "month string? partition"});
}
