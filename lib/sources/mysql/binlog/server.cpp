#include "sources/mysql/binlog/server.hpp"

#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>

#include "db/mysql/version.hpp"
#include "messages/binlog.hpp"
#include "model/text.hpp"
#include "ports/change_log.hpp"
#include "sources/mysql/binlog/dump.hpp"

namespace gmsync::mysql::binlog {
namespace {

bool was_denied(const Connection& connection) {
    return connection.last_error() == ER_ACCESS_DENIED_ERROR ||
           connection.last_error() == ER_SPECIFIC_ACCESS_DENIED_ERROR;
}

Error misconfigured(const Message& problem, std::string_view lines) {
    return {Fault::Usage, msg::add_to_my_cnf(problem, lines)};
}

Error binlog_is_off(const ServerSettings& settings) {
    return misconfigured(msg::binlog_is_off(), fmt::format("  log_bin = binlog\n  binlog_format = ROW{}",
                                                           settings["server_id"] == "0" ? "\n  server_id = 1" : ""));
}

bool is_same_place(const FilePlace& one, const FilePlace& other) {
    return one.file == other.file && one.offset == other.offset;
}

/// The server prints `UUID:1#THREAD:2#THREAD`, and the next UUID follows the digits of a thread with nothing between.
std::string without_owners(std::string owned) {
    constexpr std::size_t uuid_size = 36;
    constexpr std::size_t first_dash = 8;
    for (std::size_t dash = 0; (dash = owned.find('-', dash + uuid_size)) != std::string::npos; ++dash) {
        if (owned[dash - first_dash - 1] != ',') owned.insert(dash - first_dash, ",");
    }
    for (std::size_t mark = 0; (mark = owned.find('#', mark)) != std::string::npos;) {
        owned.erase(mark, owned.find_first_not_of("0123456789", mark + 1) - mark);
    }
    return owned;
}

GtidSet printed_gtids(const std::string& text) {
    if (auto gtids = GtidSet::parse(text)) return std::move(*gtids);
    throw Error(Fault::Failed, msg::gtids_in_unknown_form(text));
}

}  // namespace

ServerSettings::ServerSettings(Connection& connection) {
    const std::vector<Result> results = connection.query(
        "SHOW GLOBAL VARIABLES WHERE variable_name IN ('version', 'log_bin', 'server_id', 'server_uuid', 'gtid_mode', "
        "'lower_case_table_names', 'log_slave_updates', 'log_replica_updates', 'wsrep_on', "
        "'gtid_slave_pos', 'show_gipk_in_create_table_and_information_schema')");
    for (const auto& row : results.at(0)) values_[row.at(0)] = row.at(1);
}

std::string ServerSettings::operator[](const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? "" : found->second;
}

bool ServerSettings::is_mariadb() const {
    return ServerVersion((*this)["version"]).is_mariadb;
}

bool ServerSettings::is_mysql_from(int major, int minor) const {
    const ServerVersion version((*this)["version"]);
    return !version.is_mariadb && version.is_at_least({major, minor});
}

bool ServerSettings::has_gtids() const {
    return is_mariadb() || (*this)["gtid_mode"] == "ON";
}

std::string ServerSettings::identity() const {
    return (*this)[is_mariadb() ? "server_id" : "server_uuid"];
}

Server::Server(MysqlEndpoint endpoint, SqlTrace trace)
    : endpoint_(std::move(endpoint)), trace_(std::move(trace)), connection_(endpoint_, trace_) {}

void Server::require_usable() {
    const ServerSettings settings(connection_);
    if (settings["log_bin"] != "ON") throw binlog_is_off(settings);
    if (settings["server_id"] == "0") throw misconfigured(msg::server_id_is_zero(), "  server_id = 1");

    const Status now = status(settings);
    const std::string& database = endpoint_.database;
    const auto lists_database = [&](const std::string& list) {
        return std::ranges::any_of(split(list, ','), [&](const std::string& name) {
            return settings["lower_case_table_names"] == "0" ? name == database : same_name(name, database);
        });
    };
    // Where there is a list of databases to log, the server does not look at the other.
    if (!database.empty() && !now.only_databases.empty() && !lists_database(now.only_databases)) {
        throw misconfigured(msg::binlog_holds_other_databases(now.only_databases), "  binlog_do_db = " + database);
    }
    if (!database.empty() && now.only_databases.empty() && lists_database(now.ignored_databases)) {
        throw Error(Fault::Usage, msg::binlog_ignores_database(database));
    }
    require_replication_logged(settings);
    creation_of(now.end);
}

Position Server::end() {
    // If this throws, the server may be another one by the next time.
    const std::optional<Position> last = std::exchange(last_end_, std::nullopt);
    const ServerSettings settings(connection_);
    require_replication_logged(settings);
    Position position{status(settings).end, settings.identity(), std::nullopt};
    // The GTIDs have to be those of some moment in that file.
    for (std::string file; settings.has_gtids() && file != position.place.file;) {
        file = position.place.file;
        position.gtids = logged_gtids(settings);
        position.place = status(settings).end;
    }
    const bool has_only_grown =
        last && last->server == position.server && last->place.file == position.place.file &&
        last->place.offset <= position.place.offset &&
        (!last->gtids || !position.gtids || std::ranges::all_of(last->gtids->ranges(), [&](const GtidRange& range) {
            return position.gtids->contains(range);
        }));
    position.place.created = has_only_grown ? last->place.created : creation_of(position.place);
    last_end_ = position;
    return position;
}

void Server::require_history(const Position& position, const ServerSettings& settings) {
    if (settings["log_bin"] != "ON") throw binlog_is_off(settings);
    const bool is_same_server = position.server == settings.identity();
    const auto replaced = [&] {
        return Error(Fault::Absent, msg::binlog_of_another_server(position.server, settings.identity()));
    };
    if (!is_same_server && (!position.gtids || position.gtids->ranges().empty())) throw replaced();
    if (is_same_server && !require_same_file(position.place) && !position.gtids) {
        throw Error(Fault::Absent, msg::binlog_file_purged(position.place.file));
    }
    if (!position.gtids) return;
    if (!settings.has_gtids()) {
        if (!is_same_server) throw replaced();
        throw Error(Fault::Absent, msg::gtid_mode_no_longer_on());
    }
    // Neither server refuses a replica for having transactions of an origin that it has never heard of.
    const GtidSet logged = logged_gtids(settings);
    const GtidSet needed = settings.is_mariadb() ? position.gtids->latest_by_domain() : *position.gtids;
    if (std::ranges::all_of(needed.ranges(), [&](const GtidRange& range) { return logged.contains(range); })) return;
    if (!is_same_server) throw replaced();
    throw Error(Fault::Absent, msg::binlog_was_reset(msg::binlog_lacks_transactions(needed.text())));
}

void Server::require_still_written(const FilePlace& place, const ServerSettings& settings) {
    const FilePlace last = status(settings).end;
    if (is_same_place(last, place)) return;
    // Mostly a write has just come, and the dump will have moved on by the next heartbeat. Making sure takes a
    // connection.
    if (!stall_ || !is_same_place(stall_->place, place)) {
        stall_ = Stall{place};
    } else if (!stall_->probed_end || !is_same_place(*stall_->probed_end, last)) {
        require_same_file(place);
        stall_->probed_end = last;
    }
}

Visibility Server::visibility(const Position& position) {
    const ServerSettings settings(connection_);
    const auto shown_if = [](bool is_shown) { return is_shown ? Visibility::Shown : Visibility::NotYet; };
    if (!settings.is_mariadb() && settings.has_gtids() && position.gtids) {
        // MySQL counts a transaction as executed only once its storage engine has committed it.
        const GtidSet executed = logged_gtids(settings);
        return shown_if(std::ranges::all_of(position.gtids->ranges(),
                                            [&](const GtidRange& range) { return executed.contains(range); }));
    }
    // Only MariaDB and Percona Server have these two variables.
    const std::vector<Result> results = connection_.query(
        "START TRANSACTION WITH CONSISTENT SNAPSHOT; SHOW STATUS LIKE 'Binlog_snapshot_file'; "
        "SHOW STATUS LIKE 'Binlog_snapshot_position'; COMMIT");
    if (position.server != settings.identity() || results.size() < 2 || results[0].empty() || results[1].empty())
        return Visibility::Unknown;
    const auto files = files_between(position.place.file, results[0][0].at(1));
    const auto offset = parse_number<std::uint64_t>(results[1][0].at(1));
    if (!files || !offset) return Visibility::Unknown;
    return shown_if(*files > 0 || (*files == 0 && *offset >= position.place.offset));
}

Dialect Server::dialect(const ServerSettings& settings) {
    Dialect dialect{endpoint_.database, settings["lower_case_table_names"] != "0",
                    settings["show_gipk_in_create_table_and_information_schema"] == "OFF"};
    const auto ask = [&](const std::string& value) { return connection_.query("SELECT " + value).at(0).at(0).at(0); };
    dialect.printing.signs_zero = ask("-1e-300 * 1e-300").starts_with('-');
    if (settings.is_mariadb()) return dialect;
    const std::string json =
        ask(fmt::format("JSON_ARRAY(CAST('1.0' AS JSON), CHAR(31 USING utf8mb4), x'{}')", std::string(120, '0')));
    dialect.printing.json_points_whole_doubles = json.starts_with("[1.0");
    dialect.printing.json_escapes_unit_separator = json.find('\x1F') == std::string::npos;
    dialect.printing.json_escapes_base64_lines = json.find('\n') == std::string::npos;
    return dialect;
}

Server::Status Server::status(const ServerSettings& settings) {
    const Result result =
        query_with_grant(settings.is_mysql_from(8, 2) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
    if (result.empty()) throw binlog_is_off(settings);
    const auto& row = result.front();
    return {{.file = row.at(0), .offset = parse_number<std::uint64_t>(row.at(1)).value()}, row.at(2), row.at(3)};
}

GtidSet Server::logged_gtids(const ServerSettings& settings) {
    if (settings.is_mariadb()) {
        const std::vector<Result> results =
            connection_.query("SELECT @@GLOBAL.gtid_binlog_pos; SELECT @@GLOBAL.gtid_binlog_state");
        GtidSet gtids = printed_gtids(results.at(1).at(0).at(0));
        const GtidSet latest = printed_gtids(results.at(0).at(0).at(0));
        for (const GtidRange& range : latest.ranges()) gtids.add(range);
        return gtids;
    }
    // A transaction shows in snapshots a moment before it counts as executed. Until then its GTID has an owner.
    const std::string owned = without_owners(connection_.query("SELECT @@GLOBAL.gtid_owned").at(0).at(0).at(0));
    if (!owned.empty()) connection_.query(fmt::format("SELECT WAIT_FOR_EXECUTED_GTID_SET({}, 1)", quote_text(owned)));
    return printed_gtids(connection_.query("SELECT @@GLOBAL.gtid_executed").at(0).at(0).at(0));
}

std::uint32_t Server::creation_of(const FilePlace& place) {
    Connection probe(endpoint_, trace_);
    try {
        return Dump::creation_of(probe, place);
    } catch (const Error&) {
        if (was_denied(probe)) throw missing_grant();
        throw;
    }
}

bool Server::require_same_file(const FilePlace& place) {
    const auto begun_anew = [this](const Message& evidence) {
        last_end_.reset();
        return Error(Fault::Absent, msg::binlog_was_reset(evidence));
    };
    const Result files = query_with_grant("SHOW BINARY LOGS");
    const auto file = std::ranges::find_if(files, [&](const auto& row) { return row.at(0) == place.file; });
    if (file == files.end()) {
        if (!files.empty() && files_between(place.file, files.front().at(0)) > 0) return false;
        throw begun_anew(msg::binlog_file_unlisted(place.file));
    }
    const std::uint64_t size = parse_number<std::uint64_t>(file->at(1)).value_or(0);
    if (size == 0) throw Error(Fault::Absent, msg::binlog_file_missing(place.file));
    if (size < place.offset) throw begun_anew(msg::binlog_file_shorter(place.file));
    if (creation_of({.file = place.file, .offset = first_offset}) != place.created)
        throw begun_anew(msg::binlog_file_replaced(place.file));
    return true;
}

void Server::require_replication_logged(const ServerSettings& settings) {
    const std::string relaying = settings["log_replica_updates"].empty() ? "log_slave_updates" : "log_replica_updates";
    if (settings[relaying] != "OFF" || !is_replica(settings)) return;
    const Error refusal = misconfigured(msg::replica_does_not_log(), "  " + relaying + " = ON");
    throw IncompleteLog(msg::if_no_longer_replica(
        refusal.message(), settings.is_mysql_from(8, 1) ? "RESET REPLICA ALL" : "RESET SLAVE ALL"));
}

/// An applier that is stopped counts too, since it can be started at any moment.
bool Server::is_replica(const ServerSettings& settings) {
    if (settings["wsrep_on"] == "ON") return true;
    if (settings.is_mariadb()) return is_mariadb_replica(settings);
    return !query_with_grant(settings.is_mysql_from(8, 1) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS").empty();
}

/// MariaDB's SHOW SLAVE STATUS takes one more privilege, so it is asked only if what every account sees leaves doubt.
bool Server::is_mariadb_replica(const ServerSettings& settings) {
    // This shows an applier that ran only between two calls.
    if (!first_replicated_gtids_) first_replicated_gtids_ = settings["gtid_slave_pos"];
    if (*first_replicated_gtids_ != settings["gtid_slave_pos"]) return true;
    const std::vector<Result> results =
        connection_.query("SHOW GLOBAL STATUS LIKE 'Slaves_running'; SHOW GLOBAL STATUS LIKE 'Slave_heartbeat_period'");
    const auto is_set = [](const Result& variable) {
        return !variable.empty() && variable.front().at(1).find_first_not_of("0.") != std::string::npos;
    };
    if (is_set(results.at(0))) return true;
    // CHANGE MASTER sets the period, and only a restart clears it.
    if (!is_set(results.at(1))) return false;
    try {
        return !connection_.query("SHOW ALL SLAVES STATUS").at(0).empty();
    } catch (const Error&) {
        if (!was_denied(connection_)) throw;
    }
    throw IncompleteLog(msg::replica_perhaps_does_not_log(current_account(connection_)));
}

Result Server::query_with_grant(const std::string& statement) {
    try {
        return connection_.query(statement).at(0);
    } catch (const Error&) {
        if (was_denied(connection_)) throw missing_grant();
        throw;
    }
}

Error Server::missing_grant() {
    return {Fault::Usage, msg::binlog_grant_missing(current_account(connection_))};
}

}  // namespace gmsync::mysql::binlog
