#pragma once

#include <memory>
#include <optional>

#include "model/schema.hpp"
#include "sources/mysql/binlog/charset.hpp"
#include "sources/mysql/binlog/json.hpp"
#include "sources/mysql/binlog/table_map.hpp"

namespace gmsync::mysql::binlog {

/// Whether the log may store a column of this declaration in this way.
bool stores(const Field& field, const SourceColumn& column);
/// Whether its text has to be converted to UTF-8.
bool needs_charset(const SourceColumn& column);

/// Turns one column's stored bytes into the canonical values that a snapshot gives.
class ColumnDecoder {
public:
    /// `charset` is null unless the column needs one.
    ColumnDecoder(const SourceColumn& column, std::shared_ptr<const Charset> charset, Printing printing);

    /// `field` stores this column. The result points into `bytes`, or lasts until the next call.
    std::string_view decode(const Field& field, std::string_view bytes);

private:
    enum class Reading { Plain, Uuid, Inet6, Inet4, Unknown };

    void print(const Field& field, std::string_view bytes);
    std::string_view fixed_string(const Field& field, std::string_view bytes);
    [[nodiscard]] const std::string& label(std::uint64_t place) const;

    ColumnType type_;
    Reading reading_ = Reading::Plain;
    bool is_unsigned_;
    std::vector<std::optional<std::string>> labels_;  ///< none for one that the catalog may have garbled
    std::shared_ptr<const Charset> charset_;
    Printing printing_;
    std::string text_;
    std::string scratch_;
};

}  // namespace gmsync::mysql::binlog
