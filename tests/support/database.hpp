#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// A value as text, or as its bytes if it is binary.
using Cell = std::optional<std::string>;
using Row = std::vector<Cell>;
using Rows = std::vector<Row>;
using Strings = std::vector<std::string>;

inline constexpr std::nullopt_t null = std::nullopt;

/// `Mysql` is spoken to in its own way, and `MysqlWarehouse` like the others.
enum class Engine { Mysql, MysqlWarehouse, Postgres, Sqlite };

/// The test's own connection to one database. SQL that fails throws.
class Database {
public:
    Database() = default;
    virtual ~Database() = default;
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    /// Runs one statement or several, and gives the rows of the last.
    virtual Rows rows(const std::string& sql) = 0;
    /// For an account that may do anything to this database, and has no password.
    [[nodiscard]] virtual std::string url() const = 0;
    [[nodiscard]] virtual Engine engine() const = 0;
    /// The base tables, sorted.
    virtual Strings tables() = 0;
    /// Of a table or view, in their order.
    virtual Strings columns(const std::string& table) = 0;
    /// The next statement connects anew, as it must after a restart.
    virtual void disconnect() = 0;

    void run(const std::string& sql) { rows(sql); }
    /// The first column, which must hold no NULL.
    Strings list(const std::string& sql);
    /// The one value of a query, which must not be NULL.
    std::string value(const std::string& sql);
    /// Takes what follows FROM: `count("card WHERE is_del = 1")`.
    std::int64_t count(const std::string& from);
    /// Every column of every row, sorted.
    Rows contents(const std::string& table);
    [[nodiscard]] std::string quoted(std::string_view name) const;
};

/// A new empty database: on this process's shared server, or in a file that does not exist yet.
std::unique_ptr<Database> fresh_database(Engine engine);

/// A string literal for any of the engines. In MySQL a backslash still escapes.
std::string literal(std::string_view text);

}  // namespace support
