#pragma once

#include "db/s3/listing.hpp"
#include "db/s3/location.hpp"
#include "db/service/web_service.hpp"

namespace gmsync::s3 {

enum class ReadOutcome {
    Read,
    Unavailable,  ///< the object is gone, replaced, forbidden or in cold storage
    ServerFault,
};

struct ObjectPart {
    ReadOutcome outcome = ReadOutcome::Read;
    std::string bytes;
};

/// One bucket of S3, or of a service that speaks its protocol. It connects at its first call.
class Bucket {
public:
    explicit Bucket(const Location& location);

    /// Throws unless the prefix can be listed.
    void test_listing(const std::string& prefix);
    /// Returns false if the account is forbidden to, and throws for any other failure.
    bool may_list(const std::string& prefix);
    /// Visits every object whose key has the prefix, in the order of their keys and a page at a time, or throws.
    void list(const std::string& prefix, const std::function<void(const Object&)>& visit);
    /// Throws only if the whole service fails. The range lies within the object, and is not empty.
    ObjectPart read(const Object& object, std::int64_t first, std::int64_t length);
    /// Throws unless the request succeeds, with Fault::Absent for an object or an upload that is not there. libcurl
    /// signs the query as it is given, so it has to be sorted and encoded, with `=` after each name.
    http::Response require(http::Method method, const std::string& key, const std::string& query,
                           std::string_view body = {});
    [[nodiscard]] Error malformed(std::string_view call) const { return server_.malformed(call); }

private:
    http::Response ask(http::Method method, const std::string& key, const std::string& query,
                       std::string_view body = {}, std::vector<std::string> headers = {});
    [[nodiscard]] Error refusal(long status, const std::string& cause) const;
    http::Response ask_for_page(const std::string& prefix, const std::string& token, int most_keys);
    [[nodiscard]] ListingPage page_in(const http::Response& response, const std::string& prefix) const;

    service::WebService server_;
    bool is_signed_;
    std::vector<std::string> headers_;
};

}  // namespace gmsync::s3
