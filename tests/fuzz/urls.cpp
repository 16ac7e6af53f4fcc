#include "config/url/destination_url.hpp"
#include "config/url/endpoint_url.hpp"
#include "db/s3/location.hpp"
#include "fuzz.hpp"
#include "model/text.hpp"

using namespace gmsync;

FUZZ_TARGET(url) {
    const Place place{"--source", "/", "/home/me"};
    std::string encoded;
    for (const char byte : input) encoded += "%" + to_hex({&byte, 1});
    if (!input.empty() && input.find('\0') == std::string_view::npos) {
        const Endpoint with_password = must([&] { return parse_endpoint("mysql://me:" + encoded + "@db1/bi", place); });
        require(std::get<MysqlEndpoint>(with_password).password == input);
        require(address_of(with_password) == "mysql://db1:3306/bi");
    }
    require(!address_of(parse_endpoint(input, place)).empty());
}

FUZZ_TARGET(destination) {
    const Surroundings surroundings{[](const std::string&) { return std::nullopt; }, as_file("secret").parent_path()};
    if (input.starts_with("hive:")) return require(!parse_metastore(input, "--metastore", surroundings).path.empty());
    const Destination destination = parse_destination(input, "--to", surroundings);
    const auto* lake = std::get_if<LakeEndpoint>(&destination);
    if (const auto* bucket = lake == nullptr ? nullptr : std::get_if<ServiceAddress>(&lake->place)) {
        const std::string url = s3::locate(*bucket, "--to", [](const char*) { return ""; }).bucket_url;
        require(url.starts_with("http") && url.find_first_of("@?# \r\n") == std::string::npos);
    }
}
