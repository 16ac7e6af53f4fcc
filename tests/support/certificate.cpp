#include "support/certificate.hpp"

#include "support/process.hpp"

namespace support {

Certificate::Certificate(const std::string& subject) {
    const Strings request{find_program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"};
    run_or_throw(
        {.words = request + Strings{"-subj", "/CN=test authority", "-keyout", "authority.key", "-out", authority()},
         .folder = folder_.path()});
    run_or_throw(
        {.words = request + Strings{"-subj", "/CN=" + subject.substr(subject.find(':') + 1), "-addext",
                                    "subjectAltName=" + subject, "-addext", "basicConstraints=CA:FALSE", "-CA",
                                    authority(), "-CAkey", "authority.key", "-keyout", key(), "-out", certificate()},
         .folder = folder_.path()});
    // MySQL 5.7 built with yaSSL reads only the older key format.
    run_or_throw({.words = {find_program("openssl"), "rsa", "-traditional", "-in", key(), "-out", key()}});
}

}  // namespace support
