#include "warehouses/sql/indexes.hpp"

#include <fmt/core.h>

#include "model/text.hpp"

namespace gmsync::sql {
namespace {

IndexDefinition define(const Layout& layout, const Dialect& dialect, Part part, std::string_view purpose,
                       const std::string& columns) {
    const std::string name =
        fmt::format("_gm_{}_{}_{}", utf8_prefix(layout.name, 36), purpose, short_hash(layout.name));
    const std::string table = table_name(part, layout);
    return {name, part, dialect.create_index(name, table, columns), dialect.drop_index(name, table)};
}

}  // namespace

std::vector<IndexDefinition> indexes_of(const Layout& layout, const Dialect& dialect) {
    const auto by_day = [&](const std::string& column) {
        return dialect.indexes_expressions() ? "((" + dialect.day_of(column) + "))" : "(_gm_day)";
    };
    std::vector<IndexDefinition> indexes{define(layout, dialect, Part::Rows, "row", dialect.row_index())};
    if (layout.is_history()) indexes.push_back(define(layout, dialect, Part::Rows, "day", by_day("_gm_created")));
    if (layout.zipper == ZipperState::None) return indexes;

    const auto key = data_fields(Part::Versions, layout, layout.identifying_columns());
    indexes.push_back(hash_index(layout, dialect));
    indexes.push_back(define(layout, dialect, Part::Versions, "zip_key", dialect.key_index(key)));
    indexes.push_back(define(layout, dialect, Part::Versions, "zip_day", by_day("start_time")));
    return indexes;
}

IndexDefinition hash_index(const Layout& layout, const Dialect& dialect) {
    // A key may have any number of versions, and a keyless table any number of equal rows.
    return define(layout, dialect, Part::Versions, "zip_hash",
                  layout.key.empty() ? "(_gm_key, _gm_row)" : "(_gm_key, start_time)");
}

IndexDefinition format_1_index(const Layout& layout, const Dialect& dialect) {
    return define(layout, dialect, Part::Versions, "zip_row", "(_gm_key, _gm_row)");
}

bool has_format_1_index(const Layout& layout, const CatalogListing& catalog, const Dialect& dialect) {
    const Relation* zipper = layout.zipper == ZipperState::None ? nullptr : catalog.find(layout.zip_name());
    return zipper != nullptr && zipper->has_index(format_1_index(layout, dialect).name);
}

std::vector<IndexDefinition> export_indexes(const Layout& layout, const Dialect& dialect) {
    // The index is on an expression, so that no planner prefers it to the key in a sync's statements about one seq.
    const std::string by_seq = dialect.indexes_expressions() ? "((_gm_seq + 0))" : "(_gm_seq)";
    std::vector<IndexDefinition> indexes{define(layout, dialect, Part::Rows, "seq", by_seq)};
    if (!layout.is_history() && !dialect.has_unique_ids())
        indexes.push_back(define(layout, dialect, Part::Rows, "id", "(_gm_id)"));
    if (layout.zipper == ZipperState::None) return indexes;
    indexes.push_back(define(layout, dialect, Part::Versions, "zip_seq", by_seq));
    indexes.push_back(define(layout, dialect, Part::Versions, "zip_dt", "(dt, _gm_id)"));
    return indexes;
}

std::string indexed_day(const std::string& column, const Dialect& dialect) {
    return dialect.indexes_expressions() ? dialect.day_of("t." + column) : "t._gm_day";
}

std::string indexed_seq(const Dialect& dialect) {
    return dialect.indexes_expressions() ? "(t._gm_seq + 0)" : "t._gm_seq";
}

bool needs_live_index(const TableState& state) {
    return state.gone.count > std::max<std::int64_t>(state.live_rows / 2, 10'000);
}

IndexDefinition live_index(const Layout& layout, const Dialect& dialect) {
    // With the fingerprints in the index, a comparison need not fetch each live row from among the gone ones.
    const char* fingerprints = "(_gm_gone_at, _gm_id, _gm_key, _gm_key2, _gm_hash, _gm_hash2, _gm_created)";
    const std::string only_live = dialect.indexes_expressions() ? " WHERE _gm_gone_at IS NULL" : "";
    return define(layout, dialect, Part::Rows, "live", fingerprints + only_live);
}

std::vector<IndexDefinition> missing_indexes(const TableState& state, const CatalogListing& catalog,
                                             const Dialect& dialect) {
    if (state.checkpoint.loading) return {};
    std::vector<IndexDefinition> indexes = indexes_of(state.layout, dialect);
    if (needs_live_index(state)) indexes.push_back(live_index(state.layout, dialect));
    std::erase_if(indexes, [&](const IndexDefinition& index) {
        const Relation* table = catalog.find(table_name(index.part, state.layout));
        return table != nullptr && table->has_index(index.name);
    });
    return indexes;
}

std::vector<std::string> recreate_indexes(std::span<const IndexDefinition> indexes, const Dialect& dialect) {
    std::vector<std::string> statements;
    for (const IndexDefinition& index : indexes) {
        if (dialect.shares_index_names()) statements.push_back(index.drop);
        statements.push_back(index.create);
    }
    return statements;
}

}  // namespace gmsync::sql
