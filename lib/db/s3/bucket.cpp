#include "db/s3/bucket.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <pugixml.hpp>

#include "messages/catalog_services.hpp"
#include "model/text.hpp"

namespace gmsync::s3 {
namespace {

http::ClientOptions options_for(const Location& location) {
    const Credentials& credentials = location.credentials;
    return {.user = credentials.access_key,
            .password = credentials.secret_key,
            .ca_file = location.ca_file,
            .timeout = location.timeout,
            .most_received_bytes = std::size_t{8} << 20,
            .sigv4_scope = credentials.access_key.empty() ? "" : "aws:amz:" + location.region + ":s3"};
}

/// libcurl signs a path as it is given, and the server expects all but its slashes to be encoded.
std::string path_of(const std::string& key) {
    return "/" + replace_all(http::url_encoded(key), "%2F", "/");
}

/// The rest of an error's document may repeat the request's key and token.
std::string error_in(const std::string& body) {
    pugi::xml_document document;
    document.load_buffer(body.data(), body.size());
    const pugi::xml_node error = document.child("Error");
    return error ? fmt::format("{}: {}", error.child_value("Code"), error.child_value("Message")) : "";
}

}  // namespace

Bucket::Bucket(const Location& location)
    : server_(location.bucket_url, options_for(location)), is_signed_(!location.credentials.access_key.empty()) {
    if (const std::string& token = location.credentials.session_token; is_signed_ && !token.empty())
        headers_.push_back(service::secret_header(location.bucket_url, "x-amz-security-token", token));
}

http::Response Bucket::ask(http::Method method, const std::string& key, const std::string& query, std::string_view body,
                           std::vector<std::string> headers) {
    headers.insert(headers.end(), headers_.begin(), headers_.end());
    // S3 wants the hash of the request's body, which libcurl before 8.0 does not send.
    std::string digest(SHA256_DIGEST_LENGTH, '\0');
    EVP_Digest(body.data(), body.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr, EVP_sha256(),
               nullptr);
    if (is_signed_) headers.push_back("x-amz-content-sha256: " + fold_case(to_hex(digest)));
    if (method == http::Method::Put || method == http::Method::Post)
        headers.emplace_back("Content-Type: application/octet-stream");
    http::Response response = server_.request(method, path_of(key) + (query.empty() ? "" : "?" + query), headers, body);
    // libcurl takes a connection that is cut within the headers for an answer without a body.
    const bool is_whole = response.is_too_long || !response.body.empty() ||
                          (response.status != 200 && response.status != 404) || method == http::Method::Delete ||
                          (method == http::Method::Put && response.headers.contains("etag"));
    if (!is_whole) throw Error(Fault::Transient, server_.malformed(key).message());
    return response;
}

Error Bucket::refusal(long status, const std::string& cause) const {
    if (status == 403 && !is_signed_) return {Fault::Failed, msg::s3_key_missing(server_.url())};
    if (cause.starts_with("NoSuchBucket:")) return {Fault::Failed, msg::s3_bucket_missing(server_.url())};
    return server_.refusal(status, cause);
}

http::Response Bucket::require(http::Method method, const std::string& key, const std::string& query,
                               std::string_view body) {
    http::Response response = ask(method, key, query, body);
    if (response.is_too_long) throw server_.too_long();
    const std::string cause = method == http::Method::Get && response.status == 200 ? "" : error_in(response.body);
    if ((method == http::Method::Delete && response.status == 404) || cause.starts_with("NoSuchKey:") ||
        cause.starts_with("NoSuchUpload:"))
        throw Error(Fault::Absent, server_.refusal(response.status, cause).message());
    // The end of an upload can fail after its status has been sent.
    const bool may_pass = response.status == 200 || cause.starts_with("RequestTimeout:");
    if (response.status / 100 != 2 || !cause.empty())
        throw refusal(may_pass ? 500 : response.status,
                      key.empty() ? cause : cause + " (" + std::string(http::name_of(method)) + " " + key + ")");
    return response;
}

http::Response Bucket::ask_for_page(const std::string& prefix, const std::string& token, int most_keys) {
    // libcurl signs the query as it is given, and the server sorts it first.
    std::string query = token.empty() ? "" : "continuation-token=" + http::url_encoded(token) + "&";
    query += fmt::format("encoding-type=url&list-type=2&max-keys={}", most_keys);
    if (!prefix.empty()) query += "&prefix=" + http::url_encoded(prefix);
    return ask(http::Method::Get, "", query);
}

ListingPage Bucket::page_in(const http::Response& response, const std::string& prefix) const {
    if (response.status != 200) throw refusal(response.status, error_in(response.body));
    if (response.is_too_long) throw server_.too_long();
    std::optional<ListingPage> page = parse_listing(response.body, prefix);
    if (!page) throw server_.malformed("ListObjectsV2");
    return std::move(*page);
}

void Bucket::test_listing(const std::string& prefix) {
    static_cast<void>(page_in(ask_for_page(prefix, "", 1), prefix));
}

bool Bucket::may_list(const std::string& prefix) {
    const http::Response response = ask_for_page(prefix, "", 1);
    if (response.status == 403 && error_in(response.body).starts_with("AccessDenied:")) return false;
    static_cast<void>(page_in(response, prefix));
    return true;
}

void Bucket::list(const std::string& prefix, const std::function<void(const Object&)>& visit) {
    constexpr int keys_in_page = 1000;
    // A page that covers only deleted versions is empty, and still has a next one.
    constexpr int most_empty_pages = 1000;
    int empty_pages = 0;
    std::string last_key;
    for (std::string token;;) {
        const ListingPage page = page_in(ask_for_page(prefix, token, keys_in_page), prefix);
        for (const Object& object : page.objects) {
            if (object.key <= last_key) throw server_.malformed("ListObjectsV2");
            last_key = object.key;
            visit(object);
        }
        if (!page.next_token) return;
        empty_pages = page.objects.empty() ? empty_pages + 1 : 0;
        if (page.next_token->empty() || *page.next_token == token || empty_pages > most_empty_pages)
            throw server_.malformed("ListObjectsV2");
        token = *page.next_token;
    }
}

ObjectPart Bucket::read(const Object& object, std::int64_t first, std::int64_t length) {
    http::Response response =
        ask(http::Method::Get, object.key, "", {}, {fmt::format("Range: bytes={}-{}", first, first + length - 1)});
    if (response.status == 429 || response.status == 503)
        throw server_.refusal(response.status, error_in(response.body));
    if (response.status >= 500) return {ReadOutcome::ServerFault};
    if (response.status == 206 && std::ssize(response.body) == length)
        return {ReadOutcome::Read, std::move(response.body)};
    // HTTP lets a server answer a range with the whole.
    if (response.status == 200 && std::ssize(response.body) == object.bytes)
        return {ReadOutcome::Read, response.body.substr(first, length)};
    return {ReadOutcome::Unavailable};
}

}  // namespace gmsync::s3
