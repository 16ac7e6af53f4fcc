#include <algorithm>
#include <random>

#include "db/mysql/connection.hpp"
#include "model/text.hpp"
#include "warehouses/mysql/warehouse.hpp"

namespace gmsync {
namespace {

/// A lock that one session takes shows to the other. Host names, ports and server ids can all be alike, or unlike,
/// by chance.
bool share_a_server(mysql::Connection& one, mysql::Connection& other) {
    std::random_device random;
    const std::string name = fmt::format("'gmsync probe {}{}'", random(), random());
    one.query("DO GET_LOCK(" + name + ", 0)");
    return !other.query("SELECT IS_USED_LOCK(" + name + ")").at(0).at(0).at(0).empty();
}

/// As its primary or its replica has.
bool has_tables_of(mysql::Connection& warehouse, mysql::Connection& source) {
    const mysql::Result theirs = source.query("SHOW TABLES").at(0);
    const mysql::Result ours = warehouse.query("SHOW TABLES").at(0);
    const auto is_held = [&](const std::vector<std::string>& row) { return std::ranges::count(ours, row) > 0; };
    return !theirs.empty() && std::ranges::all_of(theirs, is_held) && !is_held({"_gm_meta"});
}

}  // namespace

void require_apart(const MysqlEndpoint& source, const MysqlEndpoint& warehouse) {
    if (source.database.empty() || !same_name(source.database, warehouse.database)) return;
    mysql::Connection from(source, {});
    mysql::Connection to(warehouse, {});
    std::string_view finding;
    try {
        // The server knows whether letter case counts.
        const std::string name = "SELECT IF(@@lower_case_table_names, LOWER(DATABASE()), DATABASE())";
        if (from.query(name) != to.query(name)) return;
        if (has_tables_of(to, from)) finding = "has all the tables of";
        if (share_a_server(from, to)) finding = "is the same database as";
    } catch (const Error& error) {
        // The database is not there yet, or its first real use will say what is wrong.
        if (error.fault() == Fault::Transient) throw;
    }
    if (finding.empty()) return;
    throw Error(Fault::Usage,
                "the warehouse {} {} the source {}, which gmsync must never write to; give --warehouse a database of "
                "its own",
                to.address(), finding, from.address());
}

}  // namespace gmsync
