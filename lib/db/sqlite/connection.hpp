#pragma once

#include <filesystem>
#include <memory>

#include "db/text_query.hpp"
#include "model/error.hpp"
#include "model/observer.hpp"
#include "model/value.hpp"

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_value;

namespace gmsync::sqlite {

enum class Access { ReadOnly, ReadWrite };

/// An open database file that exists, or `:memory:`.
class Connection {
public:
    Connection(const std::filesystem::path& path, Access access, SqlTrace trace);
    ~Connection();

    /// Returns how many rows the last statement changed.
    std::int64_t execute(const std::string& statements);
    std::vector<TextRow> query(const TextQuery& query);
    void wait_for_locks(Duration at_most);
    void roll_back() noexcept;

    [[nodiscard]] sqlite3* handle() const { return handle_; }
    /// Puts the last failure into words.
    [[nodiscard]] Error error() const;
    void trace(std::string_view sql) const;

private:
    [[nodiscard]] Error error(int code, std::string_view cause) const;

    std::filesystem::path path_;
    SqlTrace trace_;
    std::unique_ptr<soci::session> session_;
    sqlite3* handle_ = nullptr;
};

class Statement {
public:
    Statement(Connection& connection, const std::string& sql);

    /// False when there are no more rows; it can then be run again.
    bool step();
    /// The canonical text of a column of this row. It lasts until the next step, or until `scratch` changes.
    Cell value(int column, ColumnType type, std::string& scratch) const;
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] sqlite3_stmt* handle() const { return handle_.get(); }

private:
    struct Finalize {
        void operator()(sqlite3_stmt* statement) const;
    };
    Connection& connection_;
    std::unique_ptr<sqlite3_stmt, Finalize> handle_;
};

/// The canonical text of a value of any storage class.
Cell decode(sqlite3_value* value, ColumnType type, std::string& scratch);

}  // namespace gmsync::sqlite
