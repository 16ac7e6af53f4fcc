#include "catalogs/sql/odbc_description.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "catalogs/sql/descriptions.hpp"
#include "sources/odbc/column_types.hpp"
#include "sources/odbc/listings.hpp"

namespace gmsync::odbc {
namespace {

/// A catalog function takes one table or all, and for so few tables the calls cost less than the whole schema.
constexpr std::size_t most_tables_asked_by_name = 10;

/// Collects what is found out about one table.
struct Findings {
    Schema schema;
    Statistics statistics;
    bool is_partitioned = false;
    bool is_listed = false;
};

class Describer {
public:
    Describer(Connection& connection, const Dialect& dialect, std::span<const std::string> tables)
        : connection_(connection), dialect_(dialect) {
        for (const std::string& table : tables) findings_[table].schema.table = table;
    }

    void read(const DescriptionQueries& queries) {
        each_row(connection_.query(queries.columns), 0, [](Findings& table, const CatalogRow& row) {
            table.schema.columns.push_back(
                {.name = row.at(1), .declared = row.at(2), .comment = row.at(3), .nullable = row.at(8) == "YES"});
        });
        each_row(connection_.query(queries.index_columns), 0, [](Findings& table, const CatalogRow& row) {
            std::vector<Index>& indexes = table.schema.indexes;
            auto index = std::ranges::find(indexes, row.at(1), &Index::name);
            const IndexKind other = row.at(2) == "0" ? IndexKind::Unique : IndexKind::Plain;
            if (index == indexes.end())
                index = indexes.insert(index, {row.at(1), row.at(1) == "PRIMARY" ? IndexKind::Primary : other});
            place_column(*index, row.at(3), row.at(4));
        });
        each_row(connection_.query(queries.partitions), 0,
                 [](Findings& table, const CatalogRow& /*row*/) { table.is_partitioned = true; });
        each_row(connection_.query(queries.tables), 0, [](Findings& table, const CatalogRow& row) {
            table.schema.comment = row.at(1);
            table.statistics = statistics_of(row.at(2), row.at(3));
        });
        read_listing();
        for (auto& [name, table] : findings_) {
            if (!table.schema.is_view) continue;
            table.statistics = {};
            // MySQL gives every view this comment.
            if (table.schema.comment == "VIEW") table.schema.comment.clear();
        }
    }

    /// ODBC has no function for the keys of more than one table.
    void read_by_functions() {
        each_listed(Listing::Columns, [](Findings& table, const CatalogRow& row) {
            enum Field { Size = 6 };
            SourceColumn& column = table.schema.columns.emplace_back(listed_column(row));
            // A sync needs no length, and a catalog must show when one shrinks.
            if (is_like(column.declared, {"*char", "*char2", "*binary"}) && number_in(row.at(Size)) > 0)
                column.declared += fmt::format("({})", row[Size]);
        });
        for (auto& [name, table] : findings_) {
            if (!table.schema.columns.empty()) add_indexes(connection_, dialect_, subject(name), table.schema);
            if (table.schema.estimated_rows > 0) table.statistics.rows = table.schema.estimated_rows;
        }
        read_listing();
    }

    [[nodiscard]] std::vector<CatalogTable> tables() const {
        std::vector<CatalogTable> described;
        for (const auto& [name, found] : findings_) {
            if (!found.is_listed || found.schema.columns.empty()) continue;
            CatalogTable& table = described.emplace_back(catalog_table(found.schema));
            table.statistics = found.statistics;
            table.is_partitioned = found.is_partitioned;
        }
        return described;
    }

private:
    using RowUse = std::function<void(Findings&, const CatalogRow&)>;

    [[nodiscard]] Subject subject(const std::string& table) const {
        return {dialect_.scope().catalog, dialect_.scope().schema, table};
    }

    void each_row(const Result& rows, std::size_t name_cell, const RowUse& use) {
        for (const CatalogRow& row : rows) {
            if (const auto found = findings_.find(row.at(name_cell)); found != findings_.end()) use(found->second, row);
        }
    }

    void each_listed(Listing what, const RowUse& use) {
        constexpr std::size_t name_cell = 2;
        if (findings_.size() > most_tables_asked_by_name)
            return each_row(list_exactly(connection_, what, subject("")), name_cell, use);
        for (const auto& table : findings_)
            each_row(list_exactly(connection_, what, subject(table.first)), name_cell, use);
    }

    /// This comes last, so that a table that is dropped meanwhile is left out.
    void read_listing() {
        for (const Listing what : {Listing::Tables, Listing::Views}) {
            each_listed(what, [&](Findings& table, const CatalogRow& row) {
                enum Field { Remarks = 4 };
                table.is_listed = true;
                table.schema.is_view = what == Listing::Views;
                if (table.schema.comment.empty()) table.schema.comment = row.at(Remarks);
            });
        }
    }

    Connection& connection_;
    const Dialect& dialect_;
    std::map<std::string, Findings> findings_;
};

}  // namespace

std::vector<CatalogTable> catalog_tables(Connection& connection, const Dialect& dialect,
                                         std::span<const std::string> tables) {
    if (tables.empty()) return {};
    Describer describer(connection, dialect, tables);
    if (const auto queries = dialect.description_queries(tables)) {
        describer.read(*queries);
    } else {
        describer.read_by_functions();
    }
    return describer.tables();
}

std::vector<CatalogPartition> catalog_partitions(Connection& connection, const Dialect& dialect,
                                                 const std::string& table) {
    std::vector<CatalogPartition> partitions;
    const auto queries = dialect.description_queries({&table, 1});
    if (!queries) return partitions;
    for (const CatalogRow& row : connection.query(queries->partitions)) {
        if (row.at(0) == table) partitions.push_back({row.at(1), row.at(2), "", statistics_of(row.at(3), "")});
    }
    return partitions;
}

}  // namespace gmsync::odbc
