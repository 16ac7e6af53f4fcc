#include "warehouses/sql/link.hpp"

#include "model/text.hpp"

namespace gmsync::sql {

void Link::define(const std::vector<std::string>& statements) {
    if (!statements.empty()) execute(join(statements, ";\n"));
}

void Link::attempt(const std::function<void()>& change) {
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
    return {Fault::Transient, "a sync changed the table's columns while it was being read; run again"};
}

void Database::execute_all(std::vector<std::string> statements) const {
    std::erase(statements, "");
    if (!statements.empty()) link.execute(join(statements, ";\n"));
}

Transaction::Transaction(Link& link) : link_(link) {
    link.begin_read();
}

Transaction::Transaction(Link& link, const std::string& lock, Duration wait) : link_(link) {
    if (link.begin_write(lock, wait)) return;
    throw Error(Fault::Locked,
                "another run is writing to {}, and did not finish within {}; try again later, or raise --lock-wait",
                link.address(), describe(wait));
}

Transaction::~Transaction() {
    if (open_) link_.rollback();
}

void Transaction::commit() {
    link_.commit();
    open_ = false;
}

}  // namespace gmsync::sql
