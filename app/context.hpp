#pragma once

#include "app/command.hpp"
#include "app/console.hpp"
#include "config/settings/settings.hpp"
#include "engine/audit/audit_scope.hpp"
#include "report/format/output.hpp"

namespace gmsync {

/// Every command takes these options.
struct GlobalFlags {
    SettingFlags settings;
    std::optional<std::string> lock_wait;
    std::optional<std::string> lang;  ///< takes effect before the command line is parsed
    bool json = false;
    bool quiet = false;
    bool verbose = false;

    std::vector<Option> options();
};

/// The context gives a command its settings, its console and its connections.
class Context {
public:
    /// Loads the settings, and throws Fault::Usage if one is wrong.
    Context(GlobalFlags flags, Console& console, SettingsUse use);

    [[nodiscard]] const GlobalFlags& flags() const { return flags_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] Duration lock_wait() const { return lock_wait_; }
    [[nodiscard]] Console& console() const { return console_; }

    [[nodiscard]] Descriptors descriptors() const;
    /// Reads the config file again too, for a command that runs on while it is edited.
    [[nodiscard]] Descriptors reloaded_descriptors() const;
    /// Throws Fault::Usage if no source is set.
    [[nodiscard]] const Endpoint& source_endpoint() const;
    /// Opens the source once it is proved not to be the warehouse.
    [[nodiscard]] std::unique_ptr<Source> source() const;
    /// Opens the source for a command that writes nothing, and so needs no such proof.
    [[nodiscard]] std::unique_ptr<Source> source_to_audit() const;
    [[nodiscard]] std::unique_ptr<Warehouse> warehouse() const;
    /// Throws Fault::Usage if no sync has created the warehouse yet.
    [[nodiscard]] std::unique_ptr<Warehouse> existing_warehouse() const;
    /// Warns and returns null if the warehouse cannot be reached, since an audit can do without it.
    [[nodiscard]] std::unique_ptr<Warehouse> warehouse_if_readable() const;
    [[nodiscard]] AuditRequest audit_request(Selection selection) const;
    /// Opens the output for a result that is too long to keep, in the form that was asked for.
    [[nodiscard]] Output output(bool csv) const;
    [[nodiscard]] ProgressSink progress() const;

    /// Tells of something that is no problem, unless `--quiet` was given.
    void note(const Message& message) const;
    /// Prints a command's result in the form that was asked for. `--quiet` leaves out the text if `health` is Done,
    /// which need not be the exit code.
    void present(ExitCode health, const std::function<std::string()>& text,
                 const std::function<std::string()>& json) const;

    [[nodiscard]] SqlTrace trace(const char* database) const;

private:
    GlobalFlags flags_;
    Console& console_;
    Settings settings_;
    Duration lock_wait_;
};

}  // namespace gmsync
