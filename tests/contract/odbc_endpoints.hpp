#pragma once

#include "model/endpoint.hpp"

namespace gmsync::contract {

/// The same database, through Debian's ODBC driver for it.
inline Endpoint through_odbc(const Endpoint& native) {
    const auto by = [](const std::string& driver, const auto& at, std::uint16_t port) {
        return OdbcEndpoint{{{"Driver", driver},
                             {"Server", at.host},
                             {"Port", std::to_string(port)},
                             {"Database", at.database},
                             {"UID", at.user}}};
    };
    if (const auto* mysql = std::get_if<MysqlEndpoint>(&native)) return by("MariaDB Unicode", *mysql, mysql->port);
    const auto& postgres = std::get<PostgresEndpoint>(native);
    return by("PostgreSQL Unicode", postgres, postgres.port.value());
}

}  // namespace gmsync::contract
