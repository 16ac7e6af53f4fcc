#include <catch2/catch.hpp>

#include "config/url/destination_url.hpp"
#include "config/url/endpoint_url.hpp"
#include "config_fixture.hpp"
#include "model/text.hpp"

namespace gmsync::config_test {
namespace {

using Catch::Contains;

Endpoint parse(const std::string& url) {
    return parse_endpoint(url, {"--source", "/srv/gm", "/home/li"});
}
MysqlEndpoint mysql(const std::string& url) {
    return std::get<MysqlEndpoint>(parse(url));
}
std::string refusal_of(const std::string& url) {
    return refusal([&] { parse(url); });
}

TEST_CASE("a MySQL URL gives its parts") {
    const auto at = mysql(" MariaDB://gm:pw@db1:3307/%E8%A7%82远?read-timeout=2m&ssl-cert=c.pem&ssl-key=~/k.pem\n");
    CHECK(address_of(at) == "mysql://db1:3307/观远");
    CHECK(at.user == "gm");
    CHECK(at.password == "pw");
    CHECK(at.read_timeout == std::chrono::minutes(2));
    CHECK(at.ssl_cert == "/srv/gm/c.pem");
    CHECK(at.ssl_key == "/home/li/k.pem");
    CHECK(mysql("mysql://gm@db1").port == 3306);
    CHECK(mysql("mysql://gm@db1/d").password == std::nullopt);
    CHECK(mysql("mysql://gm:@db1/d").password == "");
    CHECK(mysql("mysql://gm@/d?socket=run/my.sock").socket == "/srv/gm/run/my.sock");
    CHECK(address_of(mysql("mysql://gm:a:b@[::1]:3307/d")) == "mysql://[::1]:3307/d");
    CHECK(mysql("mysql://[fe80::1%25eth0]/d").host == "fe80::1%eth0");
}

TEST_CASE("a password needs no encoding where only one reading is possible") {
    const std::string password = GENERATE(R"(p@ss:w/rd #'"%)", "a?b", "12/34", "a&b=c", "密码：1", "a+b", "@", "5%off");
    const auto at = mysql("mysql://gm:" + password + "@db1/d?ssl-mode=required");
    CHECK(at.password == password);
    CHECK(address_of(at) == "mysql://db1:3306/d");
}

TEST_CASE("a pasted JDBC URL gives its account, and its other parameters are passed over") {
    const auto at = mysql(
        "jdbc:mysql://db1:3306/guandata?useUnicode=true&amp;characterEncoding=utf8&serverTimezone=GMT%2B8"
        "&user=gm@corp&password=p@ss#1&allowPublicKeyRetrieval=true&enabledTLSProtocols=TLSv1.2");
    CHECK(address_of(at) == "mysql://db1:3306/guandata");
    CHECK(at.user == "gm@corp");
    CHECK(at.password == "p@ss#1");
}

TEST_CASE("the TLS parameters settle on one mode") {
    const auto [url, mode] = GENERATE(table<std::string, std::string>({
        {"mysql://h/d", "PREFERRED"},
        {"mysql://h/d?ssl-mode=verify-identity", "VERIFY_IDENTITY"},
        {"mysql://h/d?ssl-ca=ca.pem", "VERIFY_CA"},
        {"mysql://h/d?ssl-mode=REQUIRED&ssl-ca=ca.pem", "REQUIRED"},
        {"jdbc:mysql://h/d?useSSL=false", "DISABLED"},
        {"mysql://h/d?useSSL=false&characterEncoding=utf8&serverTimezone=Asia/Shanghai", "DISABLED"},
        {"mysql://h/d?charset=utf8mb4&parseTime=true", "PREFERRED"},
        {"mysql://h/d?ssl=true", "REQUIRED"},
        {"mysql://h/d?tls=skip-verify", "REQUIRED"},
        {"mysql://h/d?tls=true", "VERIFY_IDENTITY"},
        {"mysql://h/d?tls=false", "DISABLED"},
        {"mysql+pymysql://h/d?ssl_disabled=True", "DISABLED"},
        {"mysql+pymysql://h/d?ssl_ca=ca.pem&ssl_verify_identity=true", "VERIFY_IDENTITY"},
        {"jdbc:mysql://h/d?useSSL=true", "REQUIRED"},
        {"jdbc:mysql://h/d?requireSSL=true", "REQUIRED"},
        {"jdbc:mysql://h/d?verifyServerCertificate=true&useSSL=true", "VERIFY_CA"},
        {"jdbc:mysql://h/d?sslMode=REQUIRED&useSSL=false", "REQUIRED"},
        {"jdbc:mariadb://h/d?sslMode=verify-full", "VERIFY_IDENTITY"},
    }));
    CHECK(name_of(mysql(url).ssl_mode) == mode);
}

TEST_CASE("a PostgreSQL URL keeps libpq's parameters") {
    const auto at =
        std::get<PostgresEndpoint>(parse("postgres://gm@dw/bi?schema=ods&sslmode=Verify-Full&sslrootcert=ca.pem"));
    CHECK(address_of(at) == "postgresql://dw/bi?schema=ods");
    CHECK(at.parameters ==
          std::map<std::string, std::string>{{"sslmode", "verify-full"}, {"sslrootcert", "/srv/gm/ca.pem"}});

    const auto local = std::get<PostgresEndpoint>(parse("postgresql:///bi?host=/run/pg&port=5433&password=x"));
    CHECK(local.host == "/run/pg");
    CHECK(local.port == 5433);
    CHECK(local.password == "x");
    CHECK(local.parameters.empty());
}

TEST_CASE("an SQLite URL gives an absolute path") {
    CHECK(address_of(parse("sqlite:./数据/a%20b.db")) == "sqlite:/srv/gm/数据/a%20b.db");
    CHECK(address_of(parse("sqlite:../w.db")) == "sqlite:/srv/w.db");
    CHECK(address_of(parse("sqlite:///data/w.db")) == "sqlite:/data/w.db");
    CHECK(address_of(parse("sqlite:~/w.db")) == "sqlite:/home/li/w.db");
}

TEST_CASE("a wrong URL is refused with its cause, and without its password") {
    const auto [url, cause] = GENERATE(table<std::string, std::string>({
        {"", "expected a URL"},
        {"gm:SECRET@db1/d", "expected a URL"},
        {"mysql：//gm:SECRET@db1/d", "full-width"},
        {"oracle://gm:SECRET@db1/d", "unknown URL scheme 'oracle'"},
        {"mysql://gm:SECRET/d", "port must be"},
        {"mysql://gm:SECRET@db1:70000/d", "port must be"},
        {"mysql://gm：SECRET@db1/d", "full-width"},
        {"mysql://gm:SECRET@db1：3306/d", "full-width"},
        {"mysql://gm:SECRET@/d", "no host"},
        {"mysql://gm:SECRET@::1/d", "IPv6"},
        {"mysql://gm:SECRET@a:1,b:2/d", "several hosts"},
        {"mysql://gm:1?SECRET=x@db1/d", "%3F"},
        {"mysql://gm:SECRET%00@db1/d", "NUL"},
        {"mysql://db1/d&password=SECRET", "one database"},
        {"mysql://db1/d?password=a&SECRET", "%26"},
        {"mysql://db1/d?password=a&SECRET=b", "%26"},
        {"mysql://db1/d?read-timeout=1s;password=SECRET", "not a duration"},
        {"mysql://gm:SECRET@db1/d?ssl-mod=REQUIRED", "'ssl-mod'; the nearest is 'ssl-mode'"},
        {"mysql://db1/d?ssl-mode=require", "the nearest is 'REQUIRED'"},
        {"mysql://db1/d?ssl-mode=REQUIRED&ssl-mode=DISABLED", "twice"},
        {"mysql://db1/d?sockte=/run/mysql.sock", "the nearest is 'socket'"},
        {"mysql://db1/d?tls=custom", "tls"},
        {"jdbc:mysql://db1/d?sslMod=REQUIRED", "the nearest is 'ssl-mode'"},
        {"jdbc:mysql://db1/d?trustCertificateKeyStorePassword=SECRET", "PEM"},
        {"postgresql://dw/bi?ssl-ca=x", "the nearest is 'sslrootcert'"},
        {"sqlite://gm:SECRET@db1/d", "no account"},
        {"sqlite:w.db?password=SECRET", "no parameters"},
        {"sqlite::memory:", "must name a file"},
        {"sqlite:", "empty"},
    }));
    CHECK_THAT(refusal_of(url), Contains("--source") && Contains(cause) && !Contains("SECRET"));
}

TEST_CASE("any percent-encoded password arrives intact") {
    check_property([](const std::string& password) {
        std::string encoded;
        for (const char byte : password) encoded += "%" + to_hex(std::string(1, byte));
        RC_ASSERT(mysql("mysql://gm:" + encoded + "@db1/d").password.value() == password);
        RC_ASSERT(mysql("jdbc:mysql://db1/d?password=" + encoded).password.value() == password);
    });
}

TEST_CASE("an unencoded password arrives intact, or is refused without being shown") {
    check_property([] {
        const std::string password = *text_of({"SECRET", "@", ":", "/", "?", "#", "&", "=", "[", "]", " ", ",", "7"});
        std::optional<MysqlEndpoint> at;
        const std::string message = refusal([&] { at = mysql("mysql://gm:" + password + "@db1/d"); });
        RC_ASSERT(message.find("SECRET") == std::string::npos);
        RC_ASSERT(at.has_value() || password.find('?') != std::string::npos);
        if (at) RC_ASSERT(at->password.value() == password && address_of(*at) == "mysql://db1:3306/d");
    });
}

TEST_CASE("a destination takes the timeout that it is given, but not one that would fail every call") {
    const Surroundings surroundings{[](const std::string&) { return std::nullopt; }, "/srv/gm"};
    const auto timeout_of = [&](const std::string& url) {
        return std::get<ServiceAddress>(std::get<LakeEndpoint>(parse_destination(url, "--to", surroundings)).place)
            .timeout;
    };
    CHECK(timeout_of("parquet:s3://lake/ods") == std::chrono::minutes(5));
    CHECK(timeout_of("parquet:s3://lake/ods?timeout=30s") == std::chrono::seconds(30));
    CHECK_THAT(refusal([&] { timeout_of("parquet:s3://lake?timeout=0"); }), Contains("timeout"));
    CHECK(parse_metastore("hive://[::1]:9083/ods", "--metastore", surroundings).url("hive") == "hive://[::1]:9083/ods");
}

}  // namespace
}  // namespace gmsync::config_test
