#include "sources/mysql/binlog/cascades.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace gmsync::mysql::binlog {
namespace {

std::optional<std::size_t> place_among(const std::vector<std::string>& columns, const std::string& name) {
    const auto found =
        std::ranges::find_if(columns, [&](const std::string& column) { return same_name(column, name); });
    if (found == columns.end()) return std::nullopt;
    return found - columns.begin();
}

}  // namespace

std::vector<CascadeCause> cascade_causes(const TableName& child, const DefinitionLookup& definition_of) {
    using Rule = ForeignKey::Rule;
    struct Change {
        TableName table;
        std::string column;  ///< empty for a delete
        bool operator==(const Change&) const = default;
    };
    std::vector<Change> changes;
    const auto add = [&](const Change& change) {
        if (std::ranges::find(changes, change) == changes.end()) changes.push_back(change);
    };
    const auto add_updates = [&](const ForeignKey& key) {
        if (key.on_update == Rule::Nothing) return;
        for (const std::string& column : key.parent_columns) add({key.parent, column});
    };
    for (const ForeignKey& key : definition_of(child).foreign_keys) {
        if (key.on_delete != Rule::Nothing) add({key.parent, {}});
        add_updates(key);
    }

    std::vector<CascadeCause> causes;
    while (causes.size() < changes.size()) {
        const Change change = changes[causes.size()];
        const Definition& definition = definition_of(change.table);
        const bool is_delete = change.column.empty();
        causes.push_back({change.table, is_delete, place_among(definition.columns, change.column)});
        for (const ForeignKey& key : definition.foreign_keys) {
            if (!is_delete && !place_among(key.columns, change.column)) continue;
            if (key.on_delete == (is_delete ? Rule::Cascade : Rule::Overwrite)) add({key.parent, {}});
            if (!is_delete) add_updates(key);
        }
    }
    return causes;
}

}  // namespace gmsync::mysql::binlog
