#include "warehouses/sql/session.hpp"

#include "db/quoting.hpp"
#include "messages/recovery.hpp"
#include "messages/warehouses.hpp"
#include "model/text.hpp"

namespace gmsync::sql {

void SqlSession::rename_table(const std::string& from, const std::string& to) {
    execute("ALTER TABLE " + dialect().table(from) + " RENAME TO " + quote_name(to));
}

void SqlSession::rename_column(const std::string& table, const std::string& from, const std::string& to) {
    execute("ALTER TABLE " + dialect().table(table) + " RENAME COLUMN " + quote_name(from) + " TO " + quote_name(to));
}

std::optional<std::string> SqlSession::reserve(std::span<const std::string> names) {
    const auto taken = std::ranges::find_if(names, [&](const std::string& name) { return has_object(name); });
    return taken == names.end() ? std::nullopt : std::optional(*taken);
}

void SqlSession::define(const std::vector<std::string>& statements) {
    if (!statements.empty()) execute(join(statements, ";\n"));
}

void SqlSession::attempt(const std::function<void()>& change) {
    execute("SAVEPOINT attempt");
    try {
        change();
    } catch (const Error& error) {
        if (error.fault() == Fault::Blocked) execute("ROLLBACK TO SAVEPOINT attempt; RELEASE SAVEPOINT attempt");
        throw;
    }
    execute("RELEASE SAVEPOINT attempt");
}

Error overtaken_by_sync() {
    return {Fault::Transient, msg::overtaken_by_sync()};
}

void Database::execute_all(std::vector<std::string> statements) const {
    std::erase(statements, "");
    if (!statements.empty()) session.execute(join(statements, ";\n"));
}

void Database::require_system_tables() const {
    if (!missing_system_tables.empty())
        throw Error(Fault::Failed, msg::system_tables_missing(join(missing_system_tables)));
}

Transaction::Transaction(SqlSession& session) : session_(session) {
    session.begin_read();
}

Transaction::Transaction(SqlSession& session, const std::string& lock, Duration wait) : session_(session) {
    if (session.begin_write(lock, wait)) return;
    throw Error(Fault::Locked, msg::warehouse_is_locked(session.address(), wait));
}

Transaction::~Transaction() {
    if (open_) session_.rollback();
}

void Transaction::commit() {
    session_.commit();
    open_ = false;
}

}  // namespace gmsync::sql
