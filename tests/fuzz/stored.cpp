// These read what gmsync has stored, and someone may have edited.
#include "fuzz.hpp"
#include "messages/coded_message.hpp"
#include "messages/wording.hpp"
#include "model/catalog_entry.hpp"
#include "notifiers/notifiers.hpp"
#include "policy/alerts/server_words.hpp"
#include "policy/catalog/breaking.hpp"
#include "sinks/parquet/manifest.hpp"
#include "warehouses/sql/state_json.hpp"

using namespace gmsync;

/// The first line is the English text, and the rest its coded form.
FUZZ_TARGET(stored_message) {
    const std::string english(take_line(input));
    const Message message = decode_message(input, english);
    require(in_words(message, Language::English) == english);
    in_words(without_server_words(message), Language::Chinese);
    in_words(message, Language::Chinese);
}

FUZZ_TARGET(table_state) {
    sql::parse_warnings(input);
    sql::zone_in_state(input);
    const auto state = sql::parse_state(input);
    if (!state) return;
    const Zone zone(std::chrono::hours(8));
    const std::string written = sql::format_state(*state, zone);
    require(sql::format_state(sql::parse_state(written).value(), zone) == written);
}

/// Three lines are the `properties`, `structure` and `column_order` of a row of `catalog_table`.
FUZZ_TARGET(catalog_entry) {
    const CatalogEntry before("system", "database", {.name = "t", .columns = {{"a", "int"}}});
    CatalogEntry after = before;
    for (const EntryField field : {EntryField::Properties, EntryField::Structure, EntryField::ColumnOrder})
        after[field] = take_line(input);
    require(event_between(&after, &after, {}).changes.empty());
    mark_breaking(event_between(&before, &after, {}));
}

FUZZ_TARGET(lake_manifest) {
    const std::filesystem::path lake = as_file("").parent_path() / "lake";
    const auto store = parquet::make_store(lake);
    std::filesystem::create_directories(lake / parquet::own_folder);
    const bool is_for_lake = input.find("first_release") != std::string_view::npos;
    std::filesystem::rename(as_file(input), lake / parquet::own_folder / (is_for_lake ? "_lake.json" : "t.json"));
    try {
        if (is_for_lake) return require(parquet::read_settings(*store).has_value());
        const parquet::Manifest manifest = parquet::read_manifest(*store, "t").value();
        for (const auto& file : manifest.files)
            require((lake / "t" / file.first).lexically_normal().native().starts_with((lake / "t").native()));
    } catch (const Error& error) {
        require(error.fault() == Fault::Failed);
    }
}

FUZZ_TARGET(alert_memory) {
    bool was_read = false;
    make_alert_file(as_file(input))->update([&](AlertMemory&) { was_read = true; });
    require(was_read);
}
