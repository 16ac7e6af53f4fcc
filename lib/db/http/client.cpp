#include "db/http/client.hpp"

#include <curl/curl.h>
#include <sys/socket.h>

#include <algorithm>

#include "model/text.hpp"

namespace gmsync::http {
namespace {

struct KeptBody {
    std::string& bytes;
    std::size_t most_bytes;
    std::size_t receivable_bytes;
};

std::size_t append_to_body(char* bytes, std::size_t size, std::size_t count, void* target) {
    auto* body = static_cast<KeptBody*>(target);
    if (size * count > body->receivable_bytes) return 0;
    body->receivable_bytes -= size * count;
    body->bytes.append(bytes, std::min(size * count, body->most_bytes - body->bytes.size()));
    return size * count;
}

Transfer transfer_of(CURLcode code) {
    switch (code) {
    case CURLE_OK: return Transfer::Complete;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE: return Transfer::UntrustedCertificate;
    case CURLE_OPERATION_TIMEDOUT: return Transfer::TimedOut;
    case CURLE_LOGIN_DENIED: return Transfer::LoginRefused;
    case CURLE_USE_SSL_FAILED: return Transfer::NoTls;
    default: return Transfer::Failed;
    }
}

/// An older libcurl must not be set up by two threads at once, which a static prevents.
CURL* new_handle() {
    [[maybe_unused]] static const CURLcode set_up = curl_global_init(CURL_GLOBAL_DEFAULT);
    return curl_easy_init();
}

std::unique_ptr<curl_slist, void (*)(curl_slist*)> list_of(const std::vector<std::string>& texts) {
    curl_slist* list = nullptr;
    for (const std::string& text : texts) list = curl_slist_append(list, text.c_str());
    return {list, curl_slist_free_all};
}

long tls_level(StartTls starttls) {
    if (starttls == StartTls::Disabled) return CURLUSESSL_NONE;
    return starttls == StartTls::Required ? CURLUSESSL_ALL : CURLUSESSL_TRY;
}

}  // namespace

Client::Client(const ClientOptions& options)
    : most_kept_bytes_(options.most_kept_bytes),
      most_received_bytes_(options.most_received_bytes),
      curl_(new_handle(), curl_easy_cleanup) {
    constexpr long seconds_to_connect = 10;
    // To libcurl, a timeout of 0 means none at all.
    const long seconds = std::max<long>(std::chrono::ceil<std::chrono::seconds>(options.timeout).count(), 1);
    void* curl = curl_.get();
    if (!options.user.empty() || !options.password.empty()) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, options.user.c_str());
        curl_easy_setopt(curl, CURLOPT_PASSWORD, options.password.c_str());
    }
    if (!options.sigv4_scope.empty()) curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, options.sigv4_scope.c_str());
    if (options.proxy) curl_easy_setopt(curl, CURLOPT_PROXY, options.proxy->c_str());
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, std::min(seconds_to_connect, seconds));
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, seconds);
    curl_easy_setopt(curl, CURLOPT_SERVER_RESPONSE_TIMEOUT, seconds);
#if LIBCURL_VERSION_NUM >= 0x075700
    // Without this, a request that has timed out still waits for a silent name server.
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
#endif
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "gmsync");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_to_body);
    if (const char* authorities = authorities_file(options.ca_file))
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    // libcurl would otherwise go on trusting the system's folder of authorities too.
    if (!options.ca_file.empty()) curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
}

Response Client::perform(const std::string& url) {
    Response response;
    KeptBody body{response.body, most_kept_bytes_, most_received_bytes_};
    void* curl = curl_.get();
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, nullptr);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
    response.transfer = transfer_of(code);
    response.is_too_long = code == CURLE_WRITE_ERROR;
    response.transfer_text = curl_easy_strerror(code);
    return response;
}

Response Client::post(const std::string& url, std::string_view body, const std::string& content_type) {
    // An empty `Expect:` keeps libcurl from waiting for "100 Continue" before it sends a large body.
    return request(Method::Post, url, {"Expect:", "Content-Type: " + content_type}, body);
}

Response Client::request(Method method, const std::string& url, const std::vector<std::string>& headers,
                         std::string_view body) {
    const auto list = list_of(headers);
    void* curl = curl_.get();
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list.get());
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, name_of(method));
    if (method == Method::Get || method == Method::Delete) {
        curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    } else {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
    }
    Response response = perform(url);
    for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;)
        response.headers[fold_case(header->name)] = header->value;
    return response;
}

Response Client::mail(const std::string& url, const Mail& mail) {
    void* curl = curl_.get();
    const std::unique_ptr<curl_mime, void (*)(curl_mime*)> content(curl_mime_init(curl), curl_mime_free);
    curl_mimepart* text = curl_mime_addpart(content.get());
    curl_mime_data(text, mail.text.data(), mail.text.size());
    curl_mime_type(text, "text/plain; charset=UTF-8");
    curl_mime_encoder(text, "base64");
    const auto recipients = list_of(mail.to);
    const auto headers = list_of(mail.headers);
    curl_easy_setopt(curl, CURLOPT_USE_SSL, tls_level(mail.starttls));
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, mail.from.c_str());
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients.get());
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT_ALLLOWFAILS, mail.needs_every_recipient ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_MIMEPOST, content.get());
    Response response = perform(url);
    // libcurl would wait for the answer to its QUIT with no regard to the timeout.
    curl_socket_t connection = CURL_SOCKET_BAD;
    curl_easy_getinfo(curl, CURLINFO_ACTIVESOCKET, &connection);
    if (connection != CURL_SOCKET_BAD) shutdown(connection, SHUT_RD);
    return response;
}

const char* authorities_file(const std::string& ca_file) {
    if (!ca_file.empty()) return ca_file.c_str();
    for (const char* name : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
        if (const char* path = std::getenv(name); path != nullptr && *path != '\0') return path;
    }
    return nullptr;
}

std::string url_encoded(const std::string& text) {
    const std::unique_ptr<char, void (*)(void*)> encoded(curl_easy_escape(nullptr, text.c_str(), 0), curl_free);
    return encoded.get();
}

}  // namespace gmsync::http
