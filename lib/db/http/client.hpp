#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/channel.hpp"
#include "model/time.hpp"

namespace gmsync::http {

struct ClientOptions {
    /// A user and its password are sent with each request, by Basic authentication or by SMTP's login.
    std::string user;
    std::string password;
    /// This PEM file names the authorities to trust. If it is empty, the system's are trusted.
    std::string ca_file;
    /// A whole request may take this long. Connecting gets ten seconds of it at most.
    Duration timeout{};
    /// The default is no proxy, as one that the shell names for the web is not to be handed the archive. If this is
    /// unset, `https_proxy`, `no_proxy` and the like decide.
    std::optional<std::string> proxy = "";
    /// The rest of a longer answer is dropped.
    std::size_t most_kept_bytes = SIZE_MAX;
    /// A longer answer is cut off at once, and its transfer fails.
    std::size_t most_received_bytes = SIZE_MAX;
    /// With this, as `aws:amz:REGION:SERVICE`, the user and its password sign each request instead of being sent.
    std::string sigv4_scope;
};

enum class Method { Get, Post, Put, Delete };
constexpr const char* name_of(Method method) {
    return std::array{"GET", "POST", "PUT", "DELETE"}.at(static_cast<std::size_t>(method));
}

/// How far a request got, whatever the server thought of it.
enum class Transfer { Complete, UntrustedCertificate, TimedOut, LoginRefused, NoTls, Failed };

/// A server may refuse a request and hang up before it has read it all, so a failed transfer can still have a status.
struct Response {
    Transfer transfer = Transfer::Failed;
    std::string transfer_text;  ///< libcurl's own words for how the transfer ended
    long status = 0;            ///< 0 if no answer came
    std::string body;
    std::map<std::string, std::string> headers;  ///< by their names in lower case
    bool is_too_long = false;                    ///< it passed `most_received_bytes`
};

struct Mail {
    std::string from;
    std::vector<std::string> to;
    std::vector<std::string> headers;
    std::string text;  ///< in UTF-8
    StartTls starttls = StartTls::Required;
    bool needs_every_recipient = true;
};

/// Sends requests one at a time, and keeps its connection open between them. It follows no redirect.
class Client {
public:
    explicit Client(const ClientOptions& options);

    // These return a failure and do not throw it, since only the caller can name the service and the next step.
    Response post(const std::string& url, std::string_view body,
                  const std::string& content_type = "application/octet-stream");
    Response request(Method method, const std::string& url, const std::vector<std::string>& headers,
                     std::string_view body = {});
    Response get(const std::string& url) { return request(Method::Get, url, {}); }
    /// Takes an smtp:// or smtps:// URL. The status is the mail server's last.
    Response mail(const std::string& url, const Mail& mail);

private:
    Response perform(const std::string& url);

    std::size_t most_kept_bytes_;
    std::size_t most_received_bytes_;
    std::unique_ptr<void, void (*)(void*)> curl_;
};

/// Returns `ca_file`, or else the file that the environment names, or else null. The program `curl` reads those
/// variables, but its library does not.
const char* authorities_file(const std::string& ca_file);

/// Percent-encodes a value for the query of a URL.
std::string url_encoded(const std::string& text);

}  // namespace gmsync::http
