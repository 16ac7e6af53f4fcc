#include "db/mysql/connection.hpp"

#include <errmsg.h>
#include <fcntl.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "db/errors.hpp"
#include "db/mysql/spelling.hpp"
#include "messages/databases.hpp"

namespace gmsync::mysql {
namespace {

using namespace std::chrono_literals;

constexpr auto first_read_timeout = 30s;
constexpr auto longest_read_timeout = 480s;
constexpr unsigned proxysql_locked_to_hostgroup = 9006;

// A server-wide row or time limit would cut a read short, and a slow warehouse must not make the server give up.
// @gm_zone keeps the server's own zone, in which applications stamp their rows. MySQL 8 would give the
// size that a table had up to a day ago.
constexpr std::string_view session_setup =
    "SET @gm_zone = @@time_zone; "
    "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = '', sql_select_limit = 18446744073709551615, "
    "sql_big_selects = 1, net_write_timeout = 86400, wait_timeout = 86400, lock_wait_timeout = 20, autocommit = 1"
    " /*!50708 , max_execution_time = 0 */ /*M!100102 , max_statement_time = 0 */"
    " /*M!100302 , idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0,"
    " idle_write_transaction_timeout = 0 */ /*!80003 , information_schema_stats_expiry = 0 */; "
    "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT CONCAT_WS(' ', VERSION(), @@version_comment)";

// OceanBase has limits of its own, in microseconds, and ends a query after ten seconds by default.
constexpr std::string_view oceanbase_setup =
    "SET ob_query_timeout = 86400000000, ob_trx_timeout = 86400000000, ob_trx_idle_timeout = 86400000000";

struct FreeResult {
    void operator()(MYSQL_RES* result) const { mysql_free_result(result); }
};
using ResultHandle = std::unique_ptr<MYSQL_RES, FreeResult>;

}  // namespace

Connection::Connection(MysqlEndpoint endpoint, SqlTrace trace, Role role)
    : endpoint_(std::move(endpoint)),
      address_(address_of(endpoint_)),
      trace_(std::move(trace)),
      role_(role),
      read_timeout_(std::chrono::ceil<std::chrono::seconds>(endpoint_.read_timeout.value_or(first_read_timeout))) {}

void Connection::connect() {
    last_error_ = 0;
    last_error_text_.clear();
    may_have_left_utc_ = false;
    // A warehouse's database may not be there yet.
    handle_ = log_in(endpoint_, role_ == Role::Source ? endpoint_.database : "", read_timeout_);
    try {
        send(session_setup, session_setup);
        if (collect().at(0).at(0).at(0).find("OceanBase") == std::string::npos) return;
        send(oceanbase_setup, oceanbase_setup);
        collect();
    } catch (...) {
        // The next query would take it for ready, and read its times in the server's zone.
        handle_.reset();
        throw;
    }
}

Error Connection::query_error() {
    const unsigned code = mysql_errno(handle_.get());
    const std::string cause = mysql_error(handle_.get());
    last_error_ = code;
    last_error_text_ = cause;
    const bool is_source = role_ == Role::Source;
    if (is_source && (code == ER_TABLEACCESS_DENIED_ERROR || code == ER_COLUMNACCESS_DENIED_ERROR)) {
        return read_refused(cause);
    }
    if (!may_pass(code)) {
        const Message answer =
            is_source ? msg::source_answered_with_code(cause, code) : msg::warehouse_answered_with_code(cause, code);
        if (code == ER_USER_LIMIT_REACHED)
            return {Fault::Failed, answer.with_advice(msg::wait_or_raise_account_limit())};
        if (code == proxysql_locked_to_hostgroup)
            return {Fault::Failed, answer.with_advice(msg::route_to_one_hostgroup())};
        return {Fault::Failed, answer.with_advice(msg::general_advice())};
    }
    if (!is_client_error(code))
        return {Fault::Transient, is_source ? msg::source_broke_off(cause) : msg::warehouse_broke_off(cause)};

    // The library reports a packet that it has no memory for as a lost connection.
    const bool lacks_memory = code == CR_OUT_OF_MEMORY || errno == ENOMEM;
    handle_.reset();
    if (lacks_memory) return out_of_memory();
    const auto waited = read_timeout_;
    // It may have been a long scan that kept the server silent.
    if (!endpoint_.read_timeout) read_timeout_ = std::min(read_timeout_ * 4, longest_read_timeout);
    return {Fault::Transient, msg::connection_cut_or_silent(address_, Duration(waited), cause)};
}

void Connection::require_session() const {
    if (!handle_) throw connection_cut(address_);
}

void Connection::send(std::string_view statements, std::string_view shown, SessionZone zone) {
    // ProxySQL pins a session that has run our SET, and then refuses what its rules would send elsewhere. Those rules
    // go by how a query begins.
    std::string lead = is_pinned_by_proxy_ ? "DO 0; " : "";
    if (zone == SessionZone::Server) {
        lead += "SET time_zone = @gm_zone; ";
        may_have_left_utc_ = true;
    } else if (may_have_left_utc_) {
        lead += "SET time_zone = '+00:00'; ";
    }
    if (trace_) trace_(lead + std::string(shown));
    const std::string_view sent = lead.empty() ? statements : lead.append(statements);
    errno = 0;
    if (mysql_real_query(handle_.get(), sent.data(), sent.size()) != 0) {
        if (mysql_errno(handle_.get()) != proxysql_locked_to_hostgroup || is_pinned_by_proxy_) throw query_error();
        is_pinned_by_proxy_ = true;
        return send(statements, shown, zone);
    }
    // Callers see only the results of their own statements.
    const int added = int{is_pinned_by_proxy_} + int{may_have_left_utc_};
    for (int i = 0; i < added; ++i) {
        if (mysql_next_result(handle_.get()) != 0) throw query_error();
    }
    may_have_left_utc_ = zone == SessionZone::Server;
}

std::vector<Result> Connection::collect() {
    std::vector<Result> results;
    for (int more = 0; more == 0;) {
        if (const ResultHandle rows{mysql_store_result(handle_.get())}) {
            Result& result = results.emplace_back();
            while (char* const* cells = mysql_fetch_row(rows.get())) {
                const unsigned long* lengths = mysql_fetch_lengths(rows.get());
                auto& row = result.emplace_back(mysql_num_fields(rows.get()));
                for (std::size_t i = 0; i < row.size(); ++i) {
                    if (cells[i] != nullptr) row[i].assign(cells[i], lengths[i]);
                }
            }
        }
        if (mysql_errno(handle_.get()) == 0) more = mysql_next_result(handle_.get());
        // A connection that is cut between two results makes the library say that there are no more.
        if (more > 0 || mysql_errno(handle_.get()) != 0) throw query_error();
    }
    return results;
}

std::vector<Result> Connection::query(const std::string& statements) {
    if (!handle_) connect();
    send(statements, statements);
    return collect();
}

std::vector<Result> Connection::begin_reading(const std::string& statements) {
    if (has_read_only_transactions_) {
        try {
            return query("START TRANSACTION READ ONLY; " + statements);
        } catch (const Error& error) {
            // TiDB refuses it, since it would not enforce it.
            if (error.fault() != Fault::Failed || last_error_ != ER_NOT_SUPPORTED_YET) throw;
            has_read_only_transactions_ = false;
        }
    }
    return query("START TRANSACTION; " + statements);
}

Written Connection::execute(std::string_view statements, std::string_view shown) {
    require_session();
    send(statements, shown);
    while (true) {
        const ResultHandle unwanted{mysql_store_result(handle_.get())};
        if (mysql_errno(handle_.get()) != 0) throw query_error();
        if (mysql_more_results(handle_.get()) == 0) break;
        if (mysql_next_result(handle_.get()) != 0 || mysql_errno(handle_.get()) != 0) throw query_error();
    }
    return {static_cast<std::int64_t>(mysql_affected_rows(handle_.get())), mysql_warning_count(handle_.get())};
}

void Connection::stream(const std::string& select, SessionZone zone,
                        const std::function<void(std::span<const Cell>)>& visit) {
    // Connecting anew would read outside the snapshot.
    require_session();
    send(select, select, zone);
    ResultHandle rows(mysql_use_result(handle_.get()));
    if (!rows) throw query_error();
    std::vector<Cell> row(mysql_num_fields(rows.get()));
    try {
        while (char* const* cells = mysql_fetch_row(rows.get())) {
            const unsigned long* lengths = mysql_fetch_lengths(rows.get());
            for (std::size_t i = 0; i < row.size(); ++i) {
                row[i] = cells[i] == nullptr ? Cell() : std::string_view(cells[i], lengths[i]);
            }
            visit(row);
        }
    } catch (...) {
        shutdown(mysql_get_socket(handle_.get()), SHUT_RDWR);
        rows.reset();
        handle_.reset();
        throw;
    }
    // Only the error number tells a read that was cut short from a complete one.
    const bool failed = mysql_errno(handle_.get()) != 0;
    rows.reset();
    if (failed) throw query_error();
    if (mysql_warning_count(handle_.get()) > 0) require_whole_values();
}

/// A function whose result would outgrow max_allowed_packet gives NULL, and only a warning says so.
void Connection::require_whole_values() {
    // Any statement before this one would clear the warnings.
    constexpr std::string_view show = "SHOW WARNINGS";
    if (trace_) trace_(show);
    if (mysql_real_query(handle_.get(), show.data(), show.size()) != 0) throw query_error();
    const std::vector<Result> results = collect();
    for (const auto& warning : results.at(0)) {
        if (parse_number<int>(warning.at(1)) == ER_WARN_ALLOWED_PACKET_OVERFLOWED) {
            throw Error(Fault::Failed, msg::value_over_packet_limit(warning.at(2)));
        }
    }
}

void Connection::command(std::uint8_t code, std::string_view arguments) {
    require_session();
    const my_bool leave_answer_unread = 1;
    if (handle_->methods->db_command(handle_.get(), static_cast<enum_server_command>(code), arguments.data(),
                                     arguments.size(), leave_answer_unread, nullptr) != 0) {
        throw query_error();
    }
}

std::string_view Connection::read_packet() {
    require_session();
    // The library's value for an error is 32 bits of ones, in a wider type.
    const auto length = static_cast<std::uint32_t>(mysql_net_read_packet(handle_.get()));
    if (length == UINT32_MAX) throw query_error();
    return {reinterpret_cast<const char*>(handle_->net.read_pos), length};
}

std::function<void()> Connection::interrupter() const {
    // The library closes its descriptor when a read fails, and the number may then be given to another file.
    struct Duplicate {
        int socket = -1;
        ~Duplicate() { close(socket); }
    };
    require_session();
    const auto copy = std::make_shared<Duplicate>();
    copy->socket = fcntl(mysql_get_socket(handle_.get()), F_DUPFD_CLOEXEC, 0);
    if (copy->socket < 0) throw Error(Fault::Failed, msg::too_many_open_files());
    return [copy] { shutdown(copy->socket, SHUT_RDWR); };
}

void Connection::end_transaction() noexcept {
    if (handle_ && mysql_rollback(handle_.get()) != 0) handle_.reset();
}

std::string current_account(Connection& connection) {
    const std::string account = connection.query("SELECT CURRENT_USER()").at(0).at(0).at(0);
    const std::size_t at = account.rfind('@');
    return quote_text(account.substr(0, at)) + "@" + quote_text(account.substr(at + 1));
}

}  // namespace gmsync::mysql
