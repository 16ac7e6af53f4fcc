#include "warehouses/sql/widening.hpp"

#include "db/quoting.hpp"
#include "warehouses/sql/row_codec.hpp"
#include "warehouses/sql/views.hpp"

namespace gmsync::sql {
namespace {

struct Original {
    std::int64_t key;
    RowId id;
    std::optional<std::string> value;
};

/// The next rows that have a `_gm_raw`, each with its original for this column, if any.
std::vector<Original> next_originals(const Database& database, const std::string& table, const Column& column,
                                     const Original* after) {
    const std::string rest =
        after == nullptr ? "" : fmt::format(" AND (_gm_key, _gm_id) > ({}, {})", after->key, after->id);
    std::vector<Original> page;
    database.link.stream(
        fmt::format("SELECT _gm_key, _gm_id, _gm_raw FROM {} WHERE _gm_raw IS NOT NULL{} ORDER BY 1, 2 LIMIT 5000",
                    table, rest),
        [&](Record& row) {
            page.push_back({row.integer(0), row.integer(1)});
            RawValues raw = parse_raw(row.value(2, plain_text).value_or(""));
            if (raw.contains(column.name)) page.back().value = std::move(raw[column.name]);
        });
    return page;
}

/// Moves the originals that a widened column can now hold out of `_gm_raw`. `was` is the type that they are of.
void refit(const Database& database, Part part, const Layout& layout, const Column& column, ColumnType was) {
    const Dialect& dialect = database.dialect;
    const std::string table = dialect.table(table_name(part, layout));
    for (auto page = next_originals(database, table, column, nullptr); !page.empty();
         page = next_originals(database, table, column, &page.back())) {
        database.link.execute(
            fmt::format("CREATE TEMP TABLE _gm_refit (k bigint, id bigint, v {})", dialect.type_name(column.type)));
        auto out =
            database.link.writer("_gm_refit", {{"k", bigint}, {"id", bigint}, {"v", column.type}}, TableAge::Old);
        for (const Original& original : page) {
            if (!original.value) continue;
            const std::string value = conform(was, column.type, *original.value, database.zone);
            out->integer(original.key);
            out->integer(original.id);
            if (!out->value(value)) out->null();
            out->end_row();
        }
        out->flush();
        out.reset();
        database.link.execute(fmt::format(
            "UPDATE {} AS t SET {} = s.v, _gm_raw = {} FROM _gm_refit AS s "
            "WHERE t._gm_key = s.k AND t._gm_id = s.id AND s.v IS NOT NULL; DROP TABLE _gm_refit",
            table, quote_name(name_in(part, column)), dialect.json_without("t._gm_raw", {&column.name, 1})));
    }
}

}  // namespace

std::vector<std::string> widen_columns(const Database& database, const Layout& old, Reshaped& grown) {
    Layout& layout = grown.layout;
    std::vector<std::string> grants;
    for (const ColumnId id : layout.all_columns()) {
        Column& column = layout.columns[id];
        if (!database.dialect.differ(column.stored, column.type)) {
            column.stored = column.type;
            continue;
        }
        database.link.execute("SAVEPOINT widening");
        try {
            const std::vector<std::string> lost = database.link.drop_views(view_names(old));
            for (const Part part : parts_of(layout)) {
                database.link.change_type(table_name(part, layout), name_in(part, column), column.stored, column.type);
                refit(database, part, layout, column, id < old.columns.size() ? old.columns[id].type : column.type);
            }
            grants.insert(grants.end(), lost.begin(), lost.end());
            column.stored = column.type;
        } catch (const Error& error) {
            if (error.fault() != Fault::Blocked) throw;
            database.link.execute("ROLLBACK TO SAVEPOINT widening");
            grown.warnings.push_back(
                {WarningCode::WideningBlocked,
                 fmt::format("the column '{}' could not be widened to {}, so values that do not fit it are kept in "
                             "_gm_raw: {}; drop what is in the way for one run, and create it again afterwards",
                             column.name, database.dialect.type_name(column.type), error.what())});
        }
        database.link.execute("RELEASE SAVEPOINT widening");
    }
    return grants;
}

}  // namespace gmsync::sql
