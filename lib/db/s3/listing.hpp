#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gmsync::s3 {

struct Object {
    std::string key;
    std::int64_t bytes = 0;
    std::string modified;  ///< in ISO 8601 and UTC, so these compare as text
    std::string etag;
};

struct ListingPage {
    std::vector<Object> objects;
    std::optional<std::string> next_token;
};

/// Reads an answer to ListObjectsV2. It returns nothing if that is malformed, or has a key without the prefix.
std::optional<ListingPage> parse_listing(std::string_view xml, const std::string& prefix);

}  // namespace gmsync::s3
