#include "model/schema.hpp"

#include <algorithm>

#include "model/names.hpp"

namespace gmsync {

const SourceColumn* Schema::find(std::string_view column) const {
    auto found = std::ranges::find(columns, column, &SourceColumn::name);
    if (found == columns.end())
        found = std::ranges::find_if(columns, [&](const auto& c) { return same_name(c.name, column); });
    return found == columns.end() ? nullptr : &*found;
}

bool Schema::is_indexed(std::string_view column) const {
    return std::ranges::any_of(indexes, [&](const Index& index) {
        return !index.columns.empty() && same_name(index.columns.front(), column);
    });
}

}  // namespace gmsync
