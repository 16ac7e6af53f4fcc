#include "db/s3/listing.hpp"

#include <pugixml.hpp>

#include "db/service/web_service.hpp"
#include "model/text.hpp"

namespace gmsync::s3 {

std::optional<ListingPage> parse_listing(std::string_view xml, const std::string& prefix) {
    constexpr std::size_t longest_key = 1024;
    pugi::xml_document document;
    const bool is_xml = document.load_buffer(xml.data(), xml.size());
    const pugi::xml_node result = document.child("ListBucketResult");
    const std::string_view truncated = result.child_value("IsTruncated");
    if (!is_xml || (truncated != "true" && truncated != "false")) return std::nullopt;
    const bool is_encoded = std::string_view(result.child_value("EncodingType")) == "url";
    ListingPage page;
    for (const pugi::xml_node entry : result.children("Contents")) {
        std::string key = entry.child_value("Key");
        if (is_encoded) key = percent_decoded(replace_all(key, "+", " "));
        const auto bytes = parse_number<std::int64_t>(entry.child_value("Size"));
        if (!key.starts_with(prefix) || key.size() > longest_key || bytes.value_or(-1) < 0) return std::nullopt;
        page.objects.push_back({key, *bytes, service::excerpt(entry.child_value("LastModified")),
                                service::excerpt(entry.child_value("ETag"))});
    }
    if (truncated == "true") page.next_token = result.child_value("NextContinuationToken");
    return page;
}

}  // namespace gmsync::s3
