#include "support/installation.hpp"

#include <cstdlib>

namespace support {

Installation::Installation()
    : program(GMSYNC_BINARY),
      environment{{"HOME", home.path()},
                  {"XDG_CONFIG_HOME", home / ".config"},
                  {"XDG_DATA_HOME", home / "data"},
                  {"TMPDIR", scratch.path()},
                  {"LANG", "C.UTF-8"},
                  {"TERM", "xterm"}} {
    // With no file here, gmsync would go on to the host's /etc/gmsync, which may name a real site.
    write_file(folder / "gmsync.json", "{}");
    for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
        if (const char* value = std::getenv(name)) environment[name] = value;
    }
}

Command Installation::command(const Strings& arguments) const {
    return {.words = Strings{program} + arguments, .environment = environment, .folder = folder.path()};
}

Outcome Installation::gmsync(const Strings& arguments) const {
    return start(arguments).wait();
}

Process Installation::start(const Strings& arguments) const {
    return Process(command(arguments));
}

Strings Installation::leftovers() const {
    Strings names = names_in(scratch.path());
    // ThreadSanitizer makes a file of its own as a program starts, and a kill just then leaves it.
    std::erase_if(names, [](const std::string& name) { return name.starts_with("tsan.rodata."); });
    return names;
}

void Installation::describe(const std::string& table, const std::string& json) const {
    write_file(folder / "tables.d" / (table + ".json"), json);
}

}  // namespace support
