#include <fmt/core.h>

#include <algorithm>

#include "catalogs/sql/descriptions.hpp"
#include "catalogs/sql/products.hpp"
#include "db/postgres/schemas.hpp"
#include "db/quoting.hpp"
#include "messages/catalog_sql.hpp"
#include "sources/postgres/catalog.hpp"
#include "sources/postgres/session.hpp"

// Every account may read pg_catalog, so no grant hides anything here. The listing calls no function that locks a table,
// such as pg_table_size(), as one long ALTER would then hold up every collection.
namespace gmsync::postgres {
namespace {

// This follows `roots`, and pairs each table with itself and with its partitions at any depth.
constexpr std::string_view members_clause = R"(members (root, member) AS (SELECT root, root FROM roots
    UNION ALL SELECT root, inhrelid FROM members JOIN pg_inherits ON inhparent = member
    WHERE (SELECT relispartition FROM pg_class WHERE oid = inhrelid)))";

// The figures of a partitioned table itself would count its partitions twice.
constexpr std::string_view rows_of_member =
    "CASE relkind WHEN 'p' THEN 0 ELSE GREATEST(reltuples::bigint, pg_stat_get_live_tuples(member)) END";
constexpr std::string_view bytes_of_member = "GREATEST(relpages, 0) * current_setting('block_size')::bigint";

// A catalog row's xmin changes with every update but ANALYZE's. Renaming a type, or something that a view reads,
// changes none of these rows, so those names are hashed too.
constexpr std::string_view stamp_of_root = R"(hashtextextended(concat_ws('/', root, versions,
    (SELECT string_agg(concat(xmin, format_type(atttypid, atttypmod)), ',' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = root AND attnum > 0),
    (SELECT string_agg(concat(objsubid, ':', xmin), ',' ORDER BY objsubid)
        FROM pg_description WHERE objoid = root AND classoid = 'pg_class'::regclass),
    (SELECT string_agg(concat(x.xmin, indexrelid::regclass), ',' ORDER BY indexrelid)
        FROM pg_index x WHERE indrelid = root),
    (SELECT string_agg(xmin::text, ',' ORDER BY oid) FROM pg_constraint WHERE conrelid = root),
    (SELECT string_agg(concat(r.xmin, pg_describe_object(refclassid, refobjid, refobjsubid)), ','
            ORDER BY r.oid, refclassid, refobjid, refobjsubid)
        FROM pg_rewrite r JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid WHERE ev_class = root)
), 0))";

constexpr std::string_view facts_of_root = R"(obj_description(root, 'pg_class'),
    CASE relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' WHEN 'f' THEN 'foreign table' ELSE 'table' END,
    CASE WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(root) END, pg_get_partkeydef(root), member_count > 1)";

/// Selects the name and oid of a schema's tables and views. A partition is part of its table.
std::string relations_in(const std::string& schema) {
    return fmt::format(R"(SELECT relname, c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = {} AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition)",
                       quote_text(schema));
}

std::string relations_in(const std::string& schema, std::span<const std::string> tables) {
    std::vector<std::string> names;
    std::ranges::transform(tables, std::back_inserter(names), quote_text);
    return fmt::format("{} AND relname = ANY (ARRAY[{}]::name[])", relations_in(schema), join(names));
}

std::string with_members(std::string_view roots) {
    return fmt::format("WITH RECURSIVE roots (name, root) AS MATERIALIZED ({}),\n{}\n", roots, members_clause);
}

/// Selects each table's name, estimated rows and bytes, and then `facts`.
std::string totals_query(std::string_view roots, std::string_view facts) {
    return fmt::format(R"({}SELECT relname, CASE WHEN relkind NOT IN ('v', 'f') THEN row_count END,
    CASE WHEN relkind NOT IN ('v', 'f') THEN byte_count END, {}
FROM (SELECT root, sum({}) AS row_count, sum({}) AS byte_count, count(*) AS member_count,
        string_agg(c.xmin::text, ',' ORDER BY member) AS versions
    FROM members JOIN pg_class c ON c.oid = member GROUP BY root) totals JOIN pg_class c ON c.oid = root ORDER BY 1)",
                       with_members(roots), facts, rows_of_member, bytes_of_member);
}

Statistics totals_in(const TextRow& row) {
    return statistics_of(row.at(1).value_or(""), row.at(2).value_or(""));
}

class PostgresCatalog final : public Catalog {
public:
    explicit PostgresCatalog(const PostgresEndpoint& endpoint) : session_(endpoint, {}), only_schema_(endpoint.schema) {
        if (!session_.names_database()) throw Error(Fault::Usage, msg::catalog_url_names_no_database());
    }

    std::string test_connection() override {
        if (!only_schema_.empty() && databases().empty())
            throw Error(Fault::Failed, msg::catalog_schema_unseen(session_.address(), only_schema_));
        return session_.server();
    }

    std::vector<std::string> databases() override {
        if (only_schema_.empty()) return names_in(std::string(schemas_query));
        return names_in("SELECT nspname FROM pg_namespace WHERE nspname = " + quote_text(only_schema_));
    }

    std::vector<ListedTable> tables(const std::string& database) override {
        std::vector<ListedTable> listed;
        for (const TextRow& row : session_.ask(totals_query(relations_in(database), stamp_of_root)))
            listed.push_back({row.at(0).value(), row.at(3).value(), totals_in(row)});
        return listed;
    }

    std::vector<CatalogTable> describe(const std::string& database, std::span<const std::string> tables) override {
        const std::string roots = relations_in(database, tables);
        // The tables themselves are asked for last, so that one that is dropped meanwhile is left out.
        std::vector<Answer> answers =
            session_.connection()->ask_words(structure_queries(roots) + ";\n" + totals_query(roots, facts_of_root));
        std::map<std::string, TextRow> rows;
        for (const TextRow& row : answers.back()) rows[row.at(0).value()] = row;
        const std::array<Answer, 3> structure{Answer(), std::move(answers.at(0)), std::move(answers.at(1))};

        std::vector<CatalogTable> described;
        for (const Schema& schema : read_catalog(tables, structure)) {
            enum Fact { Comment = 3, Type, Definition, PartitionKey, HasPartitions };
            if (schema.columns.empty() || !rows.contains(schema.table)) continue;
            const TextRow& row = rows[schema.table];
            CatalogTable& table = described.emplace_back(catalog_table(schema));
            table.type = row.at(Type).value();
            table.comment = row.at(Comment).value_or("");
            table.statistics = totals_in(row);
            table.is_partitioned = is_true(row.at(HasPartitions));
            set_property(table, "definition", row.at(Definition).value_or(""));
            set_property(table, "partitioned_by", row.at(PartitionKey).value_or(""));
        }
        return described;
    }

    /// A partition that has partitions itself is given too, since its bounds are part of theirs.
    void partitions(const std::string& database, const std::string& table, const PartitionSink& sink) override {
        const std::string query = fmt::format(
            R"({}SELECT CASE WHEN nspname = {} THEN relname::text ELSE nspname || '.' || relname END, {}, {},
    concat_ws(' PARTITION BY ', pg_get_expr(relpartbound, 0), pg_get_partkeydef(member))
FROM members JOIN pg_class c ON c.oid = member JOIN pg_namespace n ON n.oid = relnamespace
WHERE member <> root ORDER BY relname, nspname)",
            with_members(relations_in(database, {&table, 1})), quote_text(database), rows_of_member, bytes_of_member);
        std::vector<CatalogPartition> found;
        for (const TextRow& row : session_.ask(query))
            found.push_back({row.at(0).value(), row.at(3).value(), "", totals_in(row)});
        give_in_pages(table, found, sink);
    }

    std::vector<std::string> dropped(const std::string& database, std::span<const std::string> tables) override {
        return unlisted(tables, names_in(relations_in(database)));
    }

private:
    std::vector<std::string> names_in(const std::string& query) {
        std::vector<std::string> names;
        for (const TextRow& row : session_.ask(query)) names.push_back(row.at(0).value());
        return names;
    }

    Session session_;
    std::string only_schema_;
};

}  // namespace
}  // namespace gmsync::postgres

namespace gmsync {

std::unique_ptr<Catalog> catalog_at(const PostgresEndpoint& endpoint) {
    return std::make_unique<postgres::PostgresCatalog>(endpoint);
}

}  // namespace gmsync
