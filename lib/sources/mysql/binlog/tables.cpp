#include "sources/mysql/binlog/tables.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "sources/mysql/binlog/bytes.hpp"

namespace gmsync::mysql::binlog {

Watched::Watched(WatchedTable table, const Definition& definition, Catalog& catalog, Printing printing)
    : table_(std::move(table)), index_columns_(definition.index_columns), is_misleading_(definition.is_versioned) {
    for (const std::size_t place : table_.wanted) {
        const SourceColumn& column = table_.columns.at(place);
        wanted_.push_back(
            {place, {column, needs_charset(column) ? catalog.charset(column.charset) : nullptr, printing}});
        if (std::ranges::count(definition.misleading_columns, column.name) > 0) is_misleading_ = true;
    }
}

Watched::Fit Watched::lay_out(std::string_view layout) {
    if (layout_ != layout) {
        layout_ = layout;
        fit_ = compare_layout();
    }
    return fit_;
}

Watched::Fit Watched::compare_layout() {
    const std::vector<SourceColumn>& columns = table_.columns;
    if (is_misleading_ || columns.empty()) return Fit::Undecodable;
    try {
        fields_ = read_fields(*layout_);
    } catch (const Undecodable&) {
        return Fit::Undecodable;
    }
    if (fields_.size() != columns.size() && fields_.size() != columns.size() + index_columns_) return Fit::OtherColumns;
    Fit fit = Fit::Decodable;
    for (std::size_t place = 0; place < columns.size(); ++place) {
        if (!stores(fields_[place], columns[place])) return Fit::OtherColumns;
        if (fields_[place].is_old_temporal() && columns[place].type.scale > 0) fit = Fit::Undecodable;
    }
    return fit;
}

RowBatch Watched::decode(const Event& rows) {
    expect(fit_ == Fit::Decodable);
    return decode_rows(rows, fields_, wanted_);
}

WatchList::WatchList(Dialect dialect, Catalog& catalog, std::vector<WatchedTable> tables)
    : dialect_(std::move(dialect)), catalog_(catalog) {
    for (WatchedTable& table : tables) tables_.push_back(prepare(std::move(table)));
    index();
}

void WatchList::watch(std::size_t place, WatchedTable table) {
    definitions_.erase(key_of({dialect_.database, table.table}));
    if (place == tables_.size()) {
        tables_.push_back(prepare(std::move(table)));
    } else {
        tables_.at(place) = prepare(std::move(table));
    }
    index();
}

void WatchList::refresh() {
    // Without foreign keys a table can only get some by being altered itself, and it is then watched anew.
    std::erase_if(definitions_, [&](const auto& entry) {
        const auto interest = interests_.find(entry.first);
        return !entry.second.foreign_keys.empty() || interest == interests_.end() ||
               !interest->second->dependents.empty();
    });
    index();
}

std::shared_ptr<const WatchList::Interest> WatchList::interest_in(TableName table) const {
    const auto found = interests_.find(key_of(std::move(table)));
    return found == interests_.end() ? nullptr : found->second;
}

WatchList::Interest WatchList::interest_in_all(const TableName& tables) const {
    const TableName key = key_of(tables);
    Interest all;
    for (const auto& [name, interest] : interests_) {
        if (name.database != key.database || (!key.table.empty() && name.table != key.table)) continue;
        all.places.insert(all.places.end(), interest->places.begin(), interest->places.end());
        all.dependents.insert(all.dependents.end(), interest->dependents.begin(), interest->dependents.end());
    }
    return all;
}

TableName WatchList::key_of(TableName name) const {
    if (dialect_.folds_names) return {fold_case(name.database), fold_case(name.table)};
    return name;
}

const Definition& WatchList::definition_of(const TableName& name) {
    const TableName key = key_of(name);
    if (const auto known = definitions_.find(key); known != definitions_.end()) return known->second;
    return definitions_.emplace(key, catalog_.definition(name)).first->second;
}

Watched WatchList::prepare(WatchedTable table) {
    const Definition& definition = definition_of({dialect_.database, table.table});
    return {std::move(table), definition, catalog_, dialect_.printing};
}

void WatchList::index() {
    interests_.clear();
    const auto interest = [&](const TableName& name) -> Interest& {
        std::shared_ptr<Interest>& entry = interests_[key_of(name)];
        if (!entry) entry = std::make_shared<Interest>();
        return *entry;
    };
    const DefinitionLookup lookup = [&](const TableName& name) -> const Definition& { return definition_of(name); };
    for (std::size_t place = 0; place < tables_.size(); ++place) {
        const TableName name{dialect_.database, tables_[place].name()};
        interest(name).places.push_back(place);
        for (const CascadeCause& cause : cascade_causes(name, lookup))
            interest(cause.table).dependents.push_back({place, cause});
    }
}

}  // namespace gmsync::mysql::binlog
