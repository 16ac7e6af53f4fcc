#include "db/s3/writing.hpp"

#include <fmt/core.h>

#include <istream>
#include <pugixml.hpp>
#include <sstream>
#include <thread>

namespace gmsync::s3 {
namespace {

using http::Method;

http::Response with_retries(Bucket& bucket, Method method, const std::string& key, const std::string& query = "",
                            std::string_view body = {}) {
    constexpr auto longest_pause = std::chrono::milliseconds(900);
    for (auto pause = std::chrono::milliseconds(100);; pause *= 3) {
        try {
            return bucket.require(method, key, query, body);
        } catch (const Error& error) {
            if ((error.fault() != Fault::Transient && error.fault() != Fault::Unreachable) || pause > longest_pause)
                throw;
        }
        std::this_thread::sleep_for(pause);
    }
}

/// Returns nothing if the object or the upload is not there.
std::optional<http::Response> insist_if_there(Bucket& bucket, Method method, const std::string& key,
                                              const std::string& query = "", std::string_view body = {}) {
    try {
        return with_retries(bucket, method, key, query, body);
    } catch (const Error& error) {
        if (error.fault() != Fault::Absent) throw;
        return std::nullopt;
    }
}

/// Gives the text of each element that the path selects. In it, `$key` stands for the key.
std::vector<std::string> texts_in(const http::Response& response, const char* path, const std::string& key = "") {
    pugi::xml_document document;
    document.load_buffer(response.body.data(), response.body.size());
    pugi::xpath_variable_set variables;
    variables.set("key", key.c_str());
    std::vector<std::string> texts;
    for (const pugi::xpath_node& found : document.select_nodes(path, &variables))
        texts.emplace_back(found.node().child_value());
    return texts;
}

}  // namespace

std::optional<std::string> get_object(Bucket& bucket, const std::string& key) {
    const auto response = insist_if_there(bucket, Method::Get, key);
    return response ? std::optional(response->body) : std::nullopt;
}

bool put_object(Bucket& bucket, const std::string& key, std::string_view content) {
    return with_retries(bucket, Method::Put, key, "", content).headers.contains("x-amz-version-id");
}

void delete_object(Bucket& bucket, const std::string& key) {
    insist_if_there(bucket, Method::Delete, key);
}

void delete_old_versions(Bucket& bucket, const std::string& prefix) {
    std::vector<std::pair<std::string, std::string>> versions;
    for (std::string after_key, after_version;;) {
        const http::Response page = with_retries(
            bucket, Method::Get, "", after_key + "prefix=" + http::url_encoded(prefix) + after_version + "&versions=");
        const std::vector<std::string> keys = texts_in(page, "/*/Version[IsLatest = 'false']/Key");
        const std::vector<std::string> ids = texts_in(page, "/*/Version[IsLatest = 'false']/VersionId");
        for (std::size_t i = 0; i < std::min(keys.size(), ids.size()); ++i) versions.emplace_back(keys[i], ids[i]);
        const std::vector<std::string> next_key = texts_in(page, "/*[IsTruncated = 'true']/NextKeyMarker");
        if (next_key.empty()) break;
        after_key = "key-marker=" + http::url_encoded(next_key.front()) + "&";
        for (const std::string& id : texts_in(page, "/*/NextVersionIdMarker"))
            after_version = "&version-id-marker=" + http::url_encoded(id);
    }
    for (const auto& [key, id] : versions)
        insist_if_there(bucket, Method::Delete, key, "versionId=" + http::url_encoded(id));
}

void delete_versions(Bucket& bucket, const std::string& key) {
    const http::Response listing =
        with_retries(bucket, Method::Get, "", "prefix=" + http::url_encoded(key) + "&versions=");
    // The delete marker goes last, or the object would show again.
    for (const char* path : {"/*/Version[Key = $key]/VersionId", "/*/DeleteMarker[Key = $key]/VersionId"}) {
        for (const std::string& id : texts_in(listing, path, key))
            insist_if_there(bucket, Method::Delete, key, "versionId=" + http::url_encoded(id));
    }
}

Upload upload_parts(Bucket& bucket, const std::string& key, std::istream& content) {
    // S3 takes 10,000 parts, each of at least 5 MiB but for the last.
    constexpr std::streamsize part_bytes = 8 << 20;
    const std::vector<std::string> ids = texts_in(with_retries(bucket, Method::Post, key, "uploads="), "/*/UploadId");
    if (ids.size() != 1) throw bucket.malformed("CreateMultipartUpload");
    Upload upload{key, ids.front()};
    const auto part = std::make_unique_for_overwrite<std::array<char, part_bytes>>();
    while (content.read(part->data(), part_bytes).gcount() > 0) {
        const std::string query =
            fmt::format("partNumber={}&uploadId={}", upload.etags.size() + 1, http::url_encoded(upload.id));
        upload.etags.push_back(
            with_retries(bucket, Method::Put, key, query, {part->data(), part->data() + content.gcount()})
                .headers.at("etag"));
    }
    return upload;
}

void complete(Bucket& bucket, const Upload& upload) {
    pugi::xml_document document;
    pugi::xml_node parts = document.append_child("CompleteMultipartUpload");
    for (std::size_t i = 0; i < upload.etags.size(); ++i) {
        pugi::xml_node part = parts.append_child("Part");
        part.append_child("PartNumber").text() = i + 1;
        part.append_child("ETag").text() = upload.etags[i].c_str();
    }
    std::ostringstream body;
    document.save(body, "", pugi::format_raw);
    const auto answer =
        insist_if_there(bucket, Method::Post, upload.key, "uploadId=" + http::url_encoded(upload.id), body.str());
    if (answer && !texts_in(*answer, "/CompleteMultipartUploadResult").empty()) return;
    // An earlier try may have succeeded, and lost its answer.
    bool is_there = false;
    bucket.list(upload.key, [&](const Object& object) { is_there = is_there || object.key == upload.key; });
    if (!is_there) throw Error(Fault::Transient, bucket.malformed("CompleteMultipartUpload").message());
}

void abort_uploads(Bucket& bucket, const std::string& key) {
    const http::Response listing =
        with_retries(bucket, Method::Get, "", "prefix=" + http::url_encoded(key) + "&uploads=");
    for (const std::string& id : texts_in(listing, "/*/Upload[Key = $key]/UploadId", key))
        insist_if_there(bucket, Method::Delete, key, "uploadId=" + http::url_encoded(id));
}

}  // namespace gmsync::s3
