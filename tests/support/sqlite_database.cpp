#include "support/sqlite_database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <array>
#include <charconv>
#include <stdexcept>

namespace support {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

Cell cell_of(sqlite3_stmt* statement, int column) {
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL) return null;
    if (type == SQLITE_FLOAT) {
        // SQLite's own text has 15 digits, which hides the last bits.
        std::array<char, 400> digits{};
        const double number = sqlite3_column_double(statement, column);
        return std::string(digits.data(),
                           std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr);
    }
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
    return std::string(bytes, bytes + sqlite3_column_bytes(statement, column));
}

}  // namespace

SqliteDatabase::SqliteDatabase() : path_(folder_ / "data.db") {}

SqliteDatabase::SqliteDatabase(std::filesystem::path path) : path_(std::move(path)) {}

sqlite3* SqliteDatabase::connection() {
    if (!connection_) {
        sqlite3* opened = nullptr;
        const int status = sqlite3_open(path_.c_str(), &opened);
        connection_.reset(opened, sqlite3_close);
        if (status != SQLITE_OK) throw std::runtime_error("cannot open " + path_.string());
        sqlite3_busy_timeout(opened, 10'000);
        // Or a quoted column that does not exist would be read as a string.
        sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    }
    return connection_.get();
}

Rows SqliteDatabase::rows(const std::string& sql) {
    const auto failure = [&] {
        return std::runtime_error(fmt::format("SQLite: {}\nin: {:.500}", sqlite3_errmsg(connection()), sql));
    };
    Rows result;
    for (const char* rest = sql.c_str(); *rest != '\0';) {
        sqlite3_stmt* prepared = nullptr;
        if (sqlite3_prepare_v2(connection(), rest, -1, &prepared, &rest) != SQLITE_OK) throw failure();
        if (prepared == nullptr) continue;
        const Statement statement(prepared, sqlite3_finalize);
        result.clear();
        int status = 0;
        while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
            Row& row = result.emplace_back();
            for (int i = 0; i < sqlite3_column_count(prepared); ++i) row.push_back(cell_of(prepared, i));
        }
        if (status != SQLITE_DONE) throw failure();
    }
    return result;
}

Strings SqliteDatabase::tables() {
    if (!std::filesystem::exists(path_)) return {};
    return list("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name");
}

Strings SqliteDatabase::columns(const std::string& table) {
    return list(fmt::format("SELECT name FROM pragma_table_info({}) ORDER BY cid", literal(table)));
}

}  // namespace support
