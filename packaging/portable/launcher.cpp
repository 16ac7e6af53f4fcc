// This is bin/gmsync in the tarball and the .rpm. It is linked statically, and starts the program by the loader and the
// libraries that bundle.sh has put in lib/gmsync, so that nothing depends on the host's.
#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

void set_default(const char* variable, const fs::path& value) {
    const char* given = std::getenv(variable);
    if (given == nullptr || *given == '\0') setenv(variable, value.c_str(), 1);
}

/// The libraries were built to look where Debian keeps the authorities' certificates.
void trust_authorities_of_host() {
    for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
        if (access(file, R_OK) == 0) set_default("SSL_CERT_FILE", file);
    }
}

/// The host's folders come last. They serve its ODBC drivers and the modules of its name service.
std::string library_path() {
    const char* given = std::getenv("LD_LIBRARY_PATH");
    return "$ORIGIN:" + (given != nullptr && *given != '\0' ? std::string(given) + ":" : "") + "/usr/lib64:/lib64";
}

}  // namespace

int main(int count, char** arguments) {
    std::error_code ignored;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes this pointer as a number.
    const fs::path launcher = fs::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), ignored);
    const fs::path parts = launcher.parent_path().parent_path() / "lib/gmsync";

    setenv("GMSYNC_LAUNCHER", launcher.c_str(), 1);
    // Modules of another glibc would not load, so the host's choice does not count.
    setenv("GCONV_PATH", (parts / "gconv").c_str(), 1);
    set_default("MARIADB_PLUGIN_DIR", parts / "mariadb");
    set_default("SASL_PATH", parts / "sasl2");
    set_default("TZDIR", parts / "zoneinfo");
    trust_authorities_of_host();

    // The loader is named `gmsync`, since `ps` and `pkill` know the process by that file.
    std::vector<std::string> command{parts / "gmsync", "--library-path", library_path(), parts / "program"};
    command.insert(command.end(), arguments + 1, arguments + count);
    std::vector<char*> pointers(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) pointers[i] = command[i].data();
    execv(pointers.front(), pointers.data());
    std::fprintf(stderr, "gmsync: cannot start %s: %s; keep bin/ beside lib/, and make a link in place of a copy\n",
                 pointers.front(), std::strerror(errno));
    return 1;
}
