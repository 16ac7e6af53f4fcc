#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "db/mysql/login.hpp"
#include "db/mysql/spelling.hpp"
#include "model/endpoint.hpp"
#include "model/error.hpp"
#include "model/observer.hpp"
#include "model/value.hpp"

namespace gmsync::mysql {

/// A result holds each cell as text, and NULL reads as an empty one.
using Result = std::vector<std::vector<std::string>>;

/// The role decides what errors call the server, and whether its database has to exist already.
enum class Role { Source, Warehouse };

/// This is the outcome of a statement that returns no rows.
struct Written {
    std::int64_t rows = 0;
    unsigned warnings = 0;
};

/// This session is in UTC and UTF-8, and connects when it is first needed and again after it broke. It is libmariadb's
/// own rather than SOCI's, whose MySQL backend can neither require TLS nor check a server's name.
class Connection {
public:
    Connection(MysqlEndpoint endpoint, SqlTrace trace, Role role = Role::Source);

    /// Sends statements in one round trip, and returns the result of each that has one.
    std::vector<Result> query(const std::string& statements);
    /// Does the same in a new transaction, which is read-only where the server has such.
    std::vector<Result> begin_reading(const std::string& statements);
    /// Runs statements in the session that is already open, and returns the outcome of the last. The trace gets
    /// `shown`, so that it need not show row values.
    Written execute(std::string_view statements, std::string_view shown);
    /// If `visit` throws, the connection is closed rather than drained. The zone holds for this select alone.
    void stream(const std::string& select, SessionZone zone, const std::function<void(std::span<const Cell>)>& visit);
    /// Never throws: a connection that cannot roll back is closed, which does as much.
    void end_transaction() noexcept;

    /// Sends a command of the protocol other than a query, in the session that earlier queries have prepared.
    void command(std::uint8_t code, std::string_view arguments);
    /// Reads the next packet of a command's answer, which stays valid until the next call.
    std::string_view read_packet();
    /// Returns a function by which any thread can make this session's reads fail at once. It may outlive the session.
    [[nodiscard]] std::function<void()> interrupter() const;

    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] bool is_open() const { return handle_ != nullptr; }
    /// Gives the server's number for the error that a query or command last threw.
    [[nodiscard]] unsigned last_error() const { return last_error_; }
    /// Gives the server's own text of that error, for the cases that share one number.
    [[nodiscard]] const std::string& last_error_text() const { return last_error_text_; }

private:
    void connect();
    void require_session() const;
    void send(std::string_view statements, std::string_view shown, SessionZone zone = SessionZone::Utc);
    std::vector<Result> collect();
    void require_whole_values();
    Error query_error();

    MysqlEndpoint endpoint_;
    std::string address_;
    SqlTrace trace_;
    Role role_;
    std::chrono::seconds read_timeout_;
    Handle handle_;
    bool may_have_left_utc_ = false;
    bool is_pinned_by_proxy_ = false;
    bool has_read_only_transactions_ = true;
    unsigned last_error_ = 0;
    std::string last_error_text_;
};

/// Returns the session's account as GRANT spells it.
std::string current_account(Connection& connection);

}  // namespace gmsync::mysql
