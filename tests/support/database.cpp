#include "support/database.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/mysql_warehouse.hpp"
#include "support/postgres_database.hpp"
#include "support/sqlite_database.hpp"

namespace support {
namespace {

std::string enclosed(std::string_view text, char quote) {
    std::string result(1, quote);
    for (const char c : text) result.append(c == quote ? 2 : 1, c);
    return result + quote;
}

}  // namespace

Strings Database::list(const std::string& sql) {
    Strings values;
    for (const Row& row : rows(sql)) {
        const Cell& cell = row.at(0);
        if (!cell) throw std::runtime_error("NULL from: " + sql);
        values.push_back(*cell);
    }
    return values;
}

std::string Database::value(const std::string& sql) {
    const Strings values = list(sql);
    if (values.size() != 1) throw std::runtime_error(std::to_string(values.size()) + " rows, not one, from: " + sql);
    return values.front();
}

std::int64_t Database::count(const std::string& from) {
    return std::stoll(value("SELECT COUNT(*) FROM " + from));
}

Rows Database::contents(const std::string& table) {
    Rows all = rows("SELECT * FROM " + quoted(table));
    std::sort(all.begin(), all.end());
    return all;
}

std::string Database::quoted(std::string_view name) const {
    return enclosed(name, engine() == Engine::Mysql ? '`' : '"');
}

std::unique_ptr<Database> fresh_database(Engine engine) {
    if (engine == Engine::Mysql) return std::make_unique<MysqlDatabase>();
    if (engine == Engine::MysqlWarehouse) return std::make_unique<MysqlWarehouse>();
    if (engine == Engine::Postgres) return std::make_unique<PostgresDatabase>();
    return std::make_unique<SqliteDatabase>();
}

std::string literal(std::string_view text) {
    return enclosed(text, '\'');
}

}  // namespace support
