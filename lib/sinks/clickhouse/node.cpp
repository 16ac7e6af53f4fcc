#include "sinks/clickhouse/node.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace gmsync::clickhouse {
namespace {

std::string escaped_in(std::string_view text, char mark) {
    std::string out(1, mark);
    for (const char c : text) out.append(c == mark || c == '\\' ? "\\" : "").push_back(c);
    return out + mark;
}

/// Of a field of TabSeparated.
std::string unescaped(std::string_view field) {
    constexpr std::string_view letters = "bfrnt0";
    constexpr std::string_view meanings("\b\f\r\n\t\0", letters.size());
    std::string out;
    for (std::size_t i = 0; i < field.size(); ++i) {
        const bool is_escape = field[i] == '\\' && i + 1 < field.size();
        const char c = field[i += is_escape ? 1 : 0];
        out += is_escape && letters.find(c) != std::string_view::npos ? meanings[letters.find(c)] : c;
    }
    return out;
}

std::size_t keep_answer(char* bytes, std::size_t size, std::size_t count, void* answer) {
    static_cast<std::string*>(answer)->append(bytes, size * count);
    return size * count;
}

}  // namespace

std::string quoted_name(std::string_view name) {
    return escaped_in(name, '`');
}

std::string quoted_text(std::string_view text) {
    return escaped_in(text, '\'');
}

Node::Node(const ClickhouseEndpoint& endpoint, std::string address, SqlTrace trace)
    : endpoint_(&endpoint),
      address_(std::move(address)),
      trace_(std::move(trace)),
      curl_(curl_easy_init(), curl_easy_cleanup) {
    constexpr long seconds_to_connect = 10;
    const long patience = std::max<long>(std::chrono::ceil<std::chrono::seconds>(endpoint.timeout).count(), 1);
    void* curl = curl_.get();
    curl_easy_setopt(curl, CURLOPT_USERNAME, endpoint.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, endpoint.password.value_or("").c_str());
    // A proxy that the shell names for the web is not to be handed the archive.
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, std::min(seconds_to_connect, patience));
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, patience);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_answer);
    if (!endpoint.ssl_ca.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, endpoint.ssl_ca.c_str());
}

void Node::execute(const std::string& statement) {
    post(statement, std::nullopt);
}

Answer Node::query(const std::string& select) {
    Answer rows;
    for (const std::string& line : split(post(select + " FORMAT TabSeparated", std::nullopt), '\n')) {
        if (line.empty()) continue;
        std::vector<std::string>& row = rows.emplace_back();
        for (const std::string& field : split(line, '\t')) row.push_back(unescaped(field));
    }
    return rows;
}

void Node::insert(const std::string& table, std::string_view rows) {
    post("INSERT INTO " + table + " FORMAT RowBinary", rows);
}

std::string Node::post(const std::string& statement, std::optional<std::string_view> data) {
    if (trace_) trace_(address_ + " " + statement);
    void* curl = curl_.get();
    // Otherwise an error could follow a status of 200.
    std::string url = fmt::format("{}://{}/?wait_end_of_query=1", endpoint_->secure ? "https" : "http", address_);
    if (data) {
        const std::unique_ptr<char, void (*)(void*)> encoded(curl_easy_escape(curl, statement.c_str(), 0), curl_free);
        url.append("&query=").append(encoded.get());
    }
    const std::string_view body = data.value_or(statement);
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
        curl_slist_append(curl_slist_append(nullptr, "Expect:"), "Content-Type: application/octet-stream"),
        curl_slist_free_all);
    std::string answer;
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data());
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer);
    const CURLcode outcome = curl_easy_perform(curl);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    constexpr long http_ok = 200;
    if (outcome == CURLE_OK && status == http_ok) return answer;
    if (status > http_ok) throw refusal(status, answer);
    if (outcome == CURLE_PEER_FAILED_VERIFICATION || outcome == CURLE_SSL_CACERT_BADFILE) {
        throw Error(Fault::Failed,
                    "the certificate of {} cannot be trusted: {}; check the host's name, and give its authority's file "
                    "as ssl-ca",
                    address_, curl_easy_strerror(outcome));
    }
    throw Error(
        Fault::Unreachable,
        "no answer from ClickHouse at {}: {}; check that it runs, and that this is its {} port. The next export "
        "carries on",
        address_, curl_easy_strerror(outcome), endpoint_->secure ? "HTTPS" : "HTTP");
}

Error Node::refusal(long status, const std::string& answer) const {
    constexpr std::size_t longest_cause = 400;
    const std::string cause = repair_utf8(utf8_prefix(answer.substr(0, answer.find_first_of("\r\n")), longest_cause));
    const auto has_code = [&](int code) {
        return cause.starts_with(fmt::format("Code: {},", code)) || cause.starts_with(fmt::format("Code: {}.", code));
    };
    constexpr std::array login_codes{192, 193, 194, 195, 516};
    constexpr std::array disk_codes{75, 243};
    if (std::ranges::any_of(login_codes, has_code)) {
        return {
            Fault::Unreachable,
            "ClickHouse at {} refused the user '{}'; check the URL, and the password in it or in GMSYNC_TO_PASSWORD",
            address_, endpoint_->user};
    }
    if (!cause.starts_with("Code: "))
        return {Fault::Unreachable, "{} answered with HTTP {}: {}; check that this is ClickHouse's HTTP port", address_,
                status, cause};
    const bool is_full = std::ranges::any_of(disk_codes, has_code);
    return {Fault::Failed, "ClickHouse at {} said: {}; once {}, the next export carries on", address_, cause,
            is_full ? "its disk has room" : "that is mended"};
}

}  // namespace gmsync::clickhouse
