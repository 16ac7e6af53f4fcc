#include "app/context.hpp"

#include "app/registry.hpp"
#include "app/source_guard.hpp"
#include "config/descriptors/descriptors.hpp"
#include "config/input/duration.hpp"
#include "engine/common/binding.hpp"
#include "messages/arguments.hpp"
#include "messages/commands.hpp"

namespace gmsync {
namespace {

/// From cron, the usual cause of a missing setting is that ./gmsync.json is in another folder.
Message advice_on_config(const Settings& settings, std::string_view key) {
    if (settings.config_file) return msg::put_key_in_config(key, settings.config_file->string());
    return msg::give_config_file(Surroundings::of_this_process().working_directory.string());
}

Descriptors descriptors_of(const Settings& settings) {
    Descriptors descriptors = load_descriptors(settings.tables_dir, settings.defaults);
    descriptors.is_built_in_only = !settings.config_file && !settings.tables_dir;
    return descriptors;
}

}  // namespace

std::vector<Option> GlobalFlags::options() {
    return {
        {"--source", "URL", "what to archive: mysql://user@host/db, postgresql://..., sqlite:PATH or odbc:STRING",
         &settings.source},
        {"--warehouse", "URL", "where to keep it: sqlite:PATH, postgresql://user@host/db?schema=ods or mysql://...",
         &settings.warehouse},
        {"--config", "FILE", "the config file, in place of ./gmsync.json and the like", &settings.config},
        {"--tables-dir", "DIR", "the site's own descriptors (default: tables.d beside the config file)",
         &settings.tables_dir},
        {"--timezone", "ZONE", "the zone of a new warehouse, such as Asia/Shanghai or +08:00", &settings.timezone},
        {"--lock-wait", "DURATION", "how long to wait for another run (default 5m)", &lock_wait},
        {"--lang", "en|zh", "the language of messages, help and reports (default en)", &lang},
        {"--json", "", "print the result as one JSON document", &json},
        {"-q,--quiet", "", "print nothing when all is well", &quiet},
        {"-v,--verbose", "", "show the SQL", &verbose},
    };
}

Context::Context(GlobalFlags flags, Console& console, SettingsUse use)
    : flags_(std::move(flags)),
      console_(console),
      settings_(use == SettingsUse::Read ? load_settings(flags_.settings, Surroundings::of_this_process())
                                         : Settings()),
      lock_wait_(parse_duration(flags_.lock_wait.value_or("5m"), "--lock-wait")) {}

Descriptors Context::descriptors() const {
    return descriptors_of(settings_);
}

Descriptors Context::reloaded_descriptors() const {
    return descriptors_of(load_settings(flags_.settings, Surroundings::of_this_process()));
}

const Endpoint& Context::source_endpoint() const {
    if (settings_.source) return *settings_.source;
    throw Error(Fault::Usage, msg::no_source_set(advice_on_config(settings_, "source")));
}

std::unique_ptr<Source> Context::source() const {
    require_distinct_databases(source_endpoint(), settings_.warehouse);
    return open_source(source_endpoint(), trace("source"));
}

std::unique_ptr<Source> Context::source_to_audit() const {
    require_no_known_overlap(source_endpoint(), settings_.warehouse);
    return open_source(source_endpoint(), trace("source"));
}

std::unique_ptr<Warehouse> Context::warehouse() const {
    return open_warehouse(settings_.warehouse, trace("warehouse"));
}

std::unique_ptr<Warehouse> Context::existing_warehouse() const {
    std::unique_ptr<Warehouse> opened = warehouse();
    const std::optional<Binding> binding = opened->binding();
    if (!binding && settings_.warehouse_choice == WarehouseChoice::Default) {
        throw Error(Fault::Usage, msg::no_warehouse_set(opened->address(), advice_on_config(settings_, "warehouse")));
    }
    if (!binding) {
        throw Error(Fault::Usage, msg::no_warehouse_there(opened->address()));
    }
    require_zone(*binding, settings_.timezone, *opened);
    return opened;
}

std::unique_ptr<Warehouse> Context::warehouse_if_readable() const {
    std::unique_ptr<Warehouse> opened = warehouse();
    try {
        opened->binding();
    } catch (const Error& error) {
        if (error.fault() == Fault::Usage) throw;
        console_.warn(msg::going_on_without_warehouse(error.message()));
        return nullptr;
    }
    return opened;
}

AuditRequest Context::audit_request(Selection selection) const {
    return {descriptors(), std::move(selection), settings_.timezone};
}

Output Context::output(bool csv) const {
    if (csv && flags_.json) throw Error(Fault::Usage, msg::csv_and_json());
    const Form form = csv ? Form::Csv : flags_.json ? Form::Json : Form::Text;
    return {form, [this](std::string_view text) { console_.print(text); }};
}

ProgressSink Context::progress() const {
    return flags_.quiet ? ProgressSink() : console_.progress();
}

SqlTrace Context::trace(const char* database) const {
    if (!flags_.verbose) return {};
    return [this, database](std::string_view sql) { console_.trace(database, sql); };
}

void Context::note(const Message& message) const {
    if (!flags_.quiet) console_.note(message);
}

void Context::present(ExitCode health, const std::function<std::string()>& text,
                      const std::function<std::string()>& json) const {
    if (flags_.json) {
        console_.print(json());
    } else if (!flags_.quiet || health != ExitCode::Done) {
        console_.print(text());
    }
}

}  // namespace gmsync
