#include "support/postgres_database.hpp"

#include <fmt/core.h>
#include <libpq-fe.h>

#include <stdexcept>

namespace support {
namespace {

constexpr Oid bytea_type = 17;

Cell cell_of(const PGresult* result, int row, int column) {
    if (PQgetisnull(result, row, column) != 0) return null;
    const char* text = PQgetvalue(result, row, column);
    if (PQftype(result, column) != bytea_type) return text;
    std::size_t size = 0;
    const std::shared_ptr<unsigned char> bytes(PQunescapeBytea(reinterpret_cast<const unsigned char*>(text), &size),
                                               PQfreemem);
    return std::string(bytes.get(), bytes.get() + size);
}

}  // namespace

PostgresDatabase::PostgresDatabase(PostgresServer& server) : PostgresDatabase(server, server.create_database()) {}

PostgresDatabase::PostgresDatabase(PostgresServer& server, std::string name)
    : server_(server), name_(std::move(name)) {}

pg_conn* PostgresDatabase::connection() {
    if (!connection_) {
        const std::string login = fmt::format(
            "host=127.0.0.1 port={} user=tester dbname={} client_encoding=UTF8 "
            "options='-c timezone=Etc/GMT-8 -c client_min_messages=error -c lock_timeout=60s'",
            server_.port(), name_);
        connection_.reset(PQconnectdb(login.c_str()), PQfinish);
        if (PQstatus(connection_.get()) != CONNECTION_OK) throw std::runtime_error(PQerrorMessage(connection_.get()));
    }
    return connection_.get();
}

Rows PostgresDatabase::rows(const std::string& sql) {
    const std::shared_ptr<PGresult> result(PQexec(connection(), sql.c_str()), PQclear);
    const ExecStatusType status = PQresultStatus(result.get());
    if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) {
        throw std::runtime_error(fmt::format("PostgreSQL: {}in: {:.500}", PQerrorMessage(connection()), sql));
    }
    Rows all(PQntuples(result.get()));
    for (int row = 0; row < PQntuples(result.get()); ++row) {
        for (int i = 0; i < PQnfields(result.get()); ++i) all[row].push_back(cell_of(result.get(), row, i));
    }
    return all;
}

Strings PostgresDatabase::tables() {
    return list("SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1");
}

Strings PostgresDatabase::columns(const std::string& table) {
    return list(fmt::format(
        "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass({}) AND attnum > 0 AND NOT attisdropped "
        "ORDER BY attnum",
        literal(quoted(table))));
}

std::string PostgresDatabase::url_for(const std::string& login, Port port) const {
    return fmt::format("postgresql://{}@127.0.0.1:{}/{}", login, port, name_);
}

}  // namespace support
