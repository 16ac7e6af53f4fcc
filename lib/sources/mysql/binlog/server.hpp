#pragma once

#include <map>

#include "db/mysql/connection.hpp"
#include "sources/mysql/binlog/position.hpp"
#include "sources/mysql/binlog/tables.hpp"

namespace gmsync::mysql::binlog {

/// This holds the global variables that bear on the binlog, as read at one moment.
class ServerSettings {
public:
    explicit ServerSettings(Connection& connection);

    /// Gives a variable's value, which is empty if this server has no such variable.
    [[nodiscard]] std::string operator[](const std::string& name) const;
    [[nodiscard]] bool is_mariadb() const;
    [[nodiscard]] bool is_mysql_from(int major, int minor) const;
    [[nodiscard]] bool has_gtids() const;
    /// Names the server as Position::server does.
    [[nodiscard]] std::string identity() const;

private:
    std::map<std::string, std::string> values_;
};

/// Answers questions about a server's log.
class Server {
public:
    Server(MysqlEndpoint endpoint, SqlTrace trace);

    /// Implements ChangeLog::require_usable. If the endpoint names no database, the log may leave some out.
    void require_usable();
    /// Throws IncompleteLog if the server has become a replica whose log leaves out what it replicates.
    Position end();
    /// Throws Fault::Absent unless the log, as far as can be told, is the one that `position` was taken from.
    void require_history(const Position& position, const ServerSettings& settings);
    /// Throws Fault::Absent if a reset has replaced the file of a dump that went quiet at `place`. The dump itself
    /// would just stay quiet.
    void require_still_written(const FilePlace& place, const ServerSettings& settings);
    /// Implements ChangeLog::visibility.
    Visibility visibility(const Position& position);
    Dialect dialect(const ServerSettings& settings);
    /// Other questions share this connection, so that `follow` holds few.
    Connection& connection() { return connection_; }

private:
    struct Status {
        FilePlace end;
        std::string only_databases;
        std::string ignored_databases;
    };

    /// Notes a dump that has gone quiet short of the log's end.
    struct Stall {
        FilePlace place;
        std::optional<FilePlace> probed_end;
    };

    Status status(const ServerSettings& settings);
    GtidSet logged_gtids(const ServerSettings& settings);
    std::uint32_t creation_of(const FilePlace& place);
    /// Throws Fault::Absent if another file now has this name, and returns false if the file has been purged.
    bool require_same_file(const FilePlace& place);
    void require_replication_logged(const ServerSettings& settings);
    bool is_replica(const ServerSettings& settings);
    bool is_mariadb_replica(const ServerSettings& settings);
    Result query_with_grant(const std::string& statement);
    Error missing_grant();

    MysqlEndpoint endpoint_;
    SqlTrace trace_;
    Connection connection_;
    /// Finding a file's creation takes a connection, so end() keeps it for as long as that file only grows.
    std::optional<Position> last_end_;
    std::optional<Stall> stall_;
    std::optional<std::string> first_replicated_gtids_;
};

}  // namespace gmsync::mysql::binlog
