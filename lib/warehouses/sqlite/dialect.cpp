#include "warehouses/sqlite/dialect.hpp"

#include <fmt/core.h>

#include "db/quoting.hpp"
#include "warehouses/sql/columns.hpp"
#include "warehouses/sqlite/values.hpp"

namespace gmsync::sqlite {
namespace {

class SqliteDialect final : public sql::Dialect {
public:
    [[nodiscard]] NameRules name_rules() const override { return {.reserved_table_prefixes = {"sqlite_"}}; }
    [[nodiscard]] bool allows_parallel_writes() const override { return false; }
    [[nodiscard]] std::string table(const std::string& name) const override { return quote_name(name); }

    [[nodiscard]] std::string type_name(ColumnType type) const override {
        // Any declared type would turn the digits of a number beyond 64 bits into a rounded real, or others into text.
        if (type.kind == ValueKind::WideInt) return "";
        if (type.is_integer()) return "INTEGER";
        if (is_stored_as_number(type)) return type.is_floating() ? "REAL" : "NUMERIC";
        return type.kind == ValueKind::Binary ? "BLOB" : "TEXT";
    }
    [[nodiscard]] std::string json_type() const override { return "TEXT"; }
    [[nodiscard]] bool has_unique_ids() const override { return true; }
    [[nodiscard]] std::string serial_type() const override { return "INTEGER PRIMARY KEY"; }
    [[nodiscard]] bool differ(ColumnType from, ColumnType to) const override {
        if (type_name(from) != type_name(to)) return true;
        return !is_stored_as_number(to) && (from.kind != to.kind || from.scale != to.scale);
    }

    [[nodiscard]] std::string inline_comment(const std::string& text, sql::Commented /*what*/) const override {
        if (text.empty()) return "";
        // Without double quotes, a column's definition can be found by its quoted name.
        return " /* " + replace_all(replace_all(text.substr(0, text.find('\0')), "*/", "* /"), "\"", "'") + " */";
    }
    [[nodiscard]] std::string comment_on(const std::string& /*name*/, const sql::Field* /*column*/,
                                         const std::string& /*text*/) const override {
        return "";
    }
    [[nodiscard]] std::string replace_view(const std::string& name, const std::string& sql) const override {
        return fmt::format("DROP VIEW IF EXISTS {0};\nCREATE VIEW {0} AS\n{1}", table(name), sql);
    }
    [[nodiscard]] std::string key_index(std::span<const sql::Field> key) const override {
        return "(" + sql::name_list(key.first(std::min(key.size(), sql::most_index_columns))) + ")";
    }
    // Staged changes fall all over the indexes, so the cache is larger for as long as there is a stage.
    [[nodiscard]] std::string create_temporary(const sql::TemporaryTable& temporary) const override {
        return cache_size(4 * usual_cache_kibibytes) + "; " + Dialect::create_temporary(temporary);
    }
    [[nodiscard]] std::string drop_temporary(const sql::TemporaryTable& temporary) const override {
        return cache_size(usual_cache_kibibytes) + "; " + Dialect::drop_temporary(temporary);
    }
    [[nodiscard]] std::string empty_temporary(const sql::TemporaryTable& temporary) const override {
        return "DELETE FROM " + temporary.name;
    }

    [[nodiscard]] std::optional<std::string> literal(ColumnType type, const std::string& value,
                                                     const Zone& zone) const override {
        std::string scratch;
        const Stored stored = encode(type, value, zone, scratch);
        if (const auto* text = std::get_if<Text>(&stored)) return quote_text(text->bytes);
        if (const auto* blob = std::get_if<Blob>(&stored)) return "x'" + to_hex(blob->bytes) + "'";
        // SQLite may read the digits of a real as its neighbour, so those are left to the caller to compare.
        return std::holds_alternative<std::int64_t>(stored) ? std::optional(value) : std::nullopt;
    }
    [[nodiscard]] std::string boundary(WallTime time) const override { return quote_text(boundary_text(time)); }
    [[nodiscard]] std::string day_of(const std::string& sql) const override { return "substr(" + sql + ", 1, 10)"; }
    [[nodiscard]] std::string day_after(const std::string& sql) const override { return "date(" + sql + ", '+1 day')"; }
    [[nodiscard]] std::string day_number(const std::string& sql) const override {
        return "CAST(julianday(" + day_of(sql) + ") AS INTEGER)";
    }
    [[nodiscard]] std::string rows_by_key(const std::string& name, const std::string& comma_list) const override {
        return fmt::format("json_each('[{}]') AS k CROSS JOIN {} AS t ON t._gm_key = k.value", comma_list, table(name));
    }
    [[nodiscard]] std::string newest_by_key(const std::string& name, std::span<const Hash> keys,
                                            const std::string& condition) const override {
        return fmt::format("json_each('{}') AS k CROSS JOIN {} AS t ON t._gm_id = {}", sql::json_pairs(keys),
                           table(name),
                           sql::newest_version_id(table(name), "k.value ->> 0", "k.value ->> 1", condition));
    }

    // A JSON path cannot spell every name, so these go by members.
    [[nodiscard]] std::string json_without(const std::string& sql, std::span<const std::string> names) const override {
        std::vector<std::string> quoted;
        for (const std::string& name : names) quoted.push_back(quote_text(name));
        return members("key", sql, "key NOT IN (" + join(quoted) + ")");
    }
    [[nodiscard]] std::string json_union(const std::string& sql, const std::string& other_sql) const override {
        return fmt::format("NULLIF(json_patch(COALESCE({}, '{{}}'), COALESCE({}, '{{}}')), '{{}}')", sql, other_sql);
    }
    [[nodiscard]] std::string json_renamed(const std::string& sql, const std::string& from,
                                           const std::string& to) const override {
        return members(quote_text(to), sql, "key = " + quote_text(from));
    }

private:
    static std::string members(const std::string& name, const std::string& object, const std::string& condition) {
        return fmt::format("(SELECT NULLIF(json_group_object({}, value), '{{}}') FROM json_each({}) WHERE {})", name,
                           object, condition);
    }
};

}  // namespace

std::string cache_size(int kibibytes) {
    return fmt::format("PRAGMA main.cache_size = -{}", kibibytes);
}

const sql::Dialect& dialect() {
    static const SqliteDialect instance;
    return instance;
}

}  // namespace gmsync::sqlite
