#pragma once

#include <functional>

#include "model/service_address.hpp"

namespace gmsync::s3 {

/// An empty key stands for anonymous access.
struct Credentials {
    std::string access_key;
    std::string secret_key;
    std::string session_token;
};

struct Location {
    std::string bucket;
    std::string prefix;      ///< is empty, or ends in a slash
    std::string bucket_url;  ///< has no slash at its end
    std::string region;
    Credentials credentials;
    std::string ca_file;
    Duration timeout{};
};

/// Gives a variable's value, which is empty if it is unset.
using Environment = std::function<std::string(const char* name)>;
std::string process_variable(const char* name);

/// Completes an s3:// URL from the usual AWS_* variables, and from nothing else: no cloud's metadata service is asked.
/// Throws Fault::Usage, naming the URL by `what`.
Location locate(const ServiceAddress& address, const std::string& what, const Environment& environment);

}  // namespace gmsync::s3
