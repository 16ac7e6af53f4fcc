#include "config/settings/settings.hpp"

#include "config/descriptors/descriptor_text.hpp"
#include "config/descriptors/descriptors.hpp"
#include "config/input/hint.hpp"
#include "config/settings/catalog_systems.hpp"
#include "config/settings/my_cnf.hpp"
#include "fuzz.hpp"

using namespace gmsync;

FUZZ_TARGET(descriptor) {
    const TableSpec spec = parse_descriptor({input, "t.json"}, {.name = "t"});
    const std::string written = format_descriptor(spec);
    require(must([&] { return parse_descriptor({written, "t.json"}, {.name = "t"}); }) == spec);
}

/// A key that names a file can name `input`, which is the config file itself.
FUZZ_TARGET(config_file) {
    const std::filesystem::path file = as_file(input);
    const Settings settings =
        load_settings({.config = file}, {[](const std::string&) { return std::nullopt; }, file.parent_path()});
    if (!settings.catalog) return;
    for (const CatalogSystem& system : parse_catalog_systems(settings.catalog->systems, settings.catalog->file))
        require(!system.name.empty() && !system.address().empty());
}

FUZZ_TARGET(my_cnf) {
    const auto password = password_in_my_cnf(as_file(input), {.host = "db1", .user = "me"});
    require(!password || (input.find("password") != std::string_view::npos && password->size() < input.size()));
}

FUZZ_TARGET(posted_hint) {
    const std::optional<PostedHint> hint = parse_hint(input);
    require(!hint || (!hint->system.empty() && hint->place.table != ""));
}
