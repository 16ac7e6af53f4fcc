#pragma once

#include <span>

#include "model/change.hpp"
#include "model/layout.hpp"
#include "model/value.hpp"

namespace gmsync::sql {

/// A field is a column that rows are written to.
struct Field {
    std::string name;
    ColumnType type;
    bool holds_source_values = false;
};

struct TemporaryTable {
    std::string name;
    std::vector<std::string> definitions;
};

enum class Commented { Table, Column };

/// The column and the value are both SQL.
struct Assignment {
    std::string column;
    std::string value;
};
using Assignments = std::vector<Assignment>;

/// Spells `a = x, b = y`, with each column after `prefix`.
std::string assignment_list(const Assignments& changes, const std::string& prefix = "");

/// Spells `[[first,second],…]`.
std::string json_pairs(std::span<const Hash> keys);
/// Gives the subquery for the id of the version that starts last, of those that have this key and meet the condition.
std::string newest_version_id(const std::string& table_sql, std::string_view first_sql, std::string_view second_sql,
                              const std::string& condition);

/// A dialect says how a database spells what the standard leaves open. Parameters called `sql` are SQL, and names are
/// unquoted. A default is the spelling that most databases share.
class Dialect {
public:
    virtual ~Dialect() = default;

    [[nodiscard]] virtual NameRules name_rules() const = 0;
    [[nodiscard]] virtual bool allows_parallel_writes() const = 0;
    /// Spells the name of a table or view of the warehouse.
    [[nodiscard]] virtual std::string table(const std::string& name) const = 0;

    [[nodiscard]] virtual std::string type_name(ColumnType type) const = 0;
    /// Names a field's type, which differs from type_name() only where gmsync's own columns need other types than a
    /// source's.
    [[nodiscard]] virtual std::string field_type(const Field& field) const { return type_name(field.type); }
    [[nodiscard]] virtual std::string json_type() const = 0;
    /// Tells whether `_gm_id` is to be the primary key, which is only worth it where that costs nothing.
    [[nodiscard]] virtual bool has_unique_ids() const = 0;
    /// Gives the type of a primary key that numbers its rows by itself.
    [[nodiscard]] virtual std::string serial_type() const = 0;
    /// Defines a hidden key for a table that has no use for one. It is empty where a table can do without.
    [[nodiscard]] virtual std::string spare_key() const { return ""; }
    /// Lets a replica find the rows of a table that has no primary key. It is empty where a replica does so anyway.
    [[nodiscard]] virtual std::string identify_rows(const std::string& /*name*/) const { return ""; }
    /// Makes a serial key go on from its highest number. It is empty where the key does so anyway.
    [[nodiscard]] virtual std::string resume_serial(const std::string& /*name*/, const std::string& /*column*/) const {
        return "";
    }
    /// Tells whether values have to be rewritten for a column to go from one type to the other.
    [[nodiscard]] virtual bool differ(ColumnType from, ColumnType to) const = 0;

    /// A comment goes into the definition, or else into a statement of its own; either may be empty.
    [[nodiscard]] virtual std::string inline_comment(const std::string& text, Commented what) const = 0;
    /// Comments on a column, or on the table itself if `column` is null.
    [[nodiscard]] virtual std::string comment_on(const std::string& name, const Field* column,
                                                 const std::string& text) const = 0;
    /// Gives what follows the definitions in a CREATE TABLE.
    [[nodiscard]] virtual std::string table_options() const { return ""; }
    /// Replaces a view and keeps whatever depends on it, so new columns may only follow the old ones.
    [[nodiscard]] virtual std::string replace_view(const std::string& name, const std::string& sql) const;
    /// Tells whether an index's name has to be unique in the whole schema, and not only in its table.
    [[nodiscard]] virtual bool shares_index_names() const { return true; }
    /// Both statements can be run again without harm.
    [[nodiscard]] virtual std::string create_index(const std::string& index, const std::string& name,
                                                   const std::string& columns_sql) const;
    [[nodiscard]] virtual std::string drop_index(const std::string& index, const std::string& name) const;
    /// These give what follows `CREATE INDEX name ON table`, to find rows by `_gm_key` and `_gm_id`, or by the source's
    /// key.
    [[nodiscard]] virtual std::string row_index() const { return "(_gm_key)"; }
    [[nodiscard]] virtual std::string key_index(std::span<const Field> key) const = 0;
    /// Tells whether an index can be on an expression, or on some of the rows.
    [[nodiscard]] virtual bool indexes_expressions() const { return true; }
    /// Defines `_gm_day`, which holds this column's day where an index cannot be on an expression.
    [[nodiscard]] virtual std::string day_column(const std::string& /*column*/) const { return ""; }
    /// Deletes all but one of the rows with the same `_gm_key` and `_gm_id`. It is empty where there can be no such
    /// rows.
    [[nodiscard]] virtual std::string remove_duplicates(const std::string& /*name*/) const { return ""; }

    [[nodiscard]] virtual std::string create_temporary(const TemporaryTable& temporary) const;
    [[nodiscard]] virtual std::string empty_temporary(const TemporaryTable& temporary) const = 0;
    [[nodiscard]] virtual std::string drop_temporary(const TemporaryTable& temporary) const;
    /// Goes through the few rows of `from_sql`, and finds their partners in the table, which is known as `alias`.
    [[nodiscard]] virtual std::string update_from(const std::string& name, const std::string& alias,
                                                  const Assignments& changes, const std::string& from_sql,
                                                  const std::string& condition) const;
    /// Tells whether SqlSession::stream() takes such an update with a RETURNING clause.
    [[nodiscard]] virtual bool streams_updated_rows() const { return false; }
    /// Deletes by `_gm_id` and `_gm_key`, which the query gives as `id` and `held`.
    [[nodiscard]] virtual std::string delete_selected(const std::string& name, const std::string& sql) const;
    [[nodiscard]] virtual std::string delete_listed(const std::string& name, std::span<const RowLocator> rows) const;

    /// Spells a canonical value, and gives none if a column of this type cannot hold it.
    [[nodiscard]] virtual std::optional<std::string> literal(ColumnType type, const std::string& value,
                                                             const Zone& zone) const = 0;
    [[nodiscard]] virtual std::string boundary(WallTime time) const { return "TIMESTAMP '" + format_time(time) + "'"; }
    /// Spells an instant as gmsync's own columns take it.
    [[nodiscard]] virtual std::string instant_text(Instant time, const Zone& zone) const;
    [[nodiscard]] virtual std::string as_text(const std::string& sql) const { return "CAST(" + sql + " AS text)"; }
    [[nodiscard]] virtual std::string is_distinct(const std::string& sql, const std::string& other_sql) const;
    [[nodiscard]] virtual std::string sort_key(const std::string& sql, ColumnType /*type*/) const { return sql; }
    [[nodiscard]] virtual std::string day_of(const std::string& sql) const { return "CAST(" + sql + " AS DATE)"; }
    [[nodiscard]] virtual std::string day_after(const std::string& sql) const = 0;
    /// Numbers the day of a time or a date. The numbers run from 0 to less than 2 to the 23rd.
    [[nodiscard]] virtual std::string day_number(const std::string& sql) const = 0;
    /// Gives a WITH clause for `_gm_days`, whose `dt` goes from the `first_day` of a query's one row to its `last_day`.
    [[nodiscard]] virtual std::string with_days(const std::string& sql) const;
    /// Selects each `table_name` of a system table once, by its index and without reading every row.
    [[nodiscard]] virtual std::string distinct_table_names(const std::string& system_table) const;
    /// Gives a FROM clause that has, as `t`, a table's rows whose `_gm_key` is one of these numbers. They have to be
    /// looked up by that index, whatever else is asked of them.
    [[nodiscard]] virtual std::string rows_by_key(const std::string& name, const std::string& comma_list) const = 0;
    /// Gives a FROM clause that has, as `t`, the version of each key that starts last among those that meet the
    /// condition.
    [[nodiscard]] virtual std::string newest_by_key(const std::string& name, std::span<const Hash> keys,
                                                    const std::string& condition) const = 0;
    /// These take members out of a JSON object, and unite two objects. NULL stands for the empty object.
    [[nodiscard]] virtual std::string json_without(const std::string& sql,
                                                   std::span<const std::string> names) const = 0;
    [[nodiscard]] virtual std::string json_union(const std::string& sql, const std::string& other_sql) const = 0;
    /// Makes an object that has the member `from` of another as `to`, or NULL if there is no such member.
    [[nodiscard]] virtual std::string json_renamed(const std::string& sql, const std::string& from,
                                                   const std::string& to) const = 0;
};

}  // namespace gmsync::sql
