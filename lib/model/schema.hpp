#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/column_type.hpp"
#include "model/message.hpp"
#include "model/storage_policy.hpp"

namespace gmsync {

struct SourceColumn {
    std::string name;
    ColumnType type;
    std::string declared;  ///< the type in the source's own words
    std::string charset;
    std::string collation;
    std::string comment;
    bool nullable = true;
    bool updates_itself = false;
    bool readable = true;
    bool type_is_known = true;  ///< if not, it is read as text
    ColumnMasks masks;          ///< set by with_policy(), and never by a source

    /// Returns the type of its values once they are masked.
    [[nodiscard]] ColumnType masked_type() const {
        constexpr int digits_of_hash = 64;
        if (masks.empty()) return type;
        return {ValueKind::Text, is_hashed_whole(masks) ? digits_of_hash : 0};
    }
    /// A NUMERIC without a precision is read as text, as no decimal type could hold it.
    [[nodiscard]] bool holds_numbers() const { return type.is_exact_number() || declared == "numeric"; }
};

enum class IndexKind { Primary, Unique, Plain };
constexpr auto names(IndexKind /*tag*/) {
    return std::array{"primary", "unique", "plain"};
}

struct Index {
    std::string name;
    IndexKind kind = IndexKind::Plain;
    std::vector<std::string> columns;
    /// This is true if the source can read a Page by it cheaply, and compares values just as it sorts them.
    bool is_ordered = false;
    std::string order;  ///< changes whenever that order may have, as with a collation
};

/// A declared foreign key of one column, to a table of the same database.
struct ForeignKey {
    std::string column;
    std::string table;
    std::string referenced_column;  ///< empty for the primary key
};

struct Partition {
    std::string name;
    std::string rule;  ///< in the source's own words
    std::int64_t estimated_rows = 0;
};

/// Describes a table as the source's catalog does.
struct Schema {
    std::string table;
    std::string comment;
    std::vector<SourceColumn> columns;
    std::vector<Index> indexes;
    std::vector<Partition> partitions;
    std::vector<ForeignKey> foreign_keys;  ///< is empty unless the caller has read them separately
    std::int64_t estimated_rows = 0;
    std::int64_t estimated_bytes = 0;
    /// This is true if two reads of one snapshot give the same rows, which a storage engine without transactions cannot
    /// promise.
    bool repeatable_reads = true;
    std::optional<Message> rights_remedy;  ///< if it takes more than SELECT to read it
    bool is_view = false;
    std::vector<RowCondition> filter;  ///< set by with_policy(), with the columns' own names and canonical values

    /// Finds a column in any letter case, and returns null if there is none.
    [[nodiscard]] const SourceColumn* find(std::string_view column) const;
    /// Tells whether an index begins with this column.
    [[nodiscard]] bool is_indexed(std::string_view column) const;
};

}  // namespace gmsync
