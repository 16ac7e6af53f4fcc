#pragma once

#include "db/postgres/connection.hpp"

namespace gmsync::postgres {

/// A connection to the source that is made when it is first needed, and again after it has broken.
class Session {
public:
    Session(PostgresEndpoint endpoint, SqlTrace trace);

    /// Not for use within a transaction, which a new connection would be outside of.
    const std::shared_ptr<Connection>& connection();
    /// The rows of one statement.
    Answer ask(const std::string& statement) { return std::move(connection()->ask(statement).at(0)); }
    /// One more, for the caller alone.
    [[nodiscard]] std::shared_ptr<Connection> connect(Purpose purpose) const;

    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] const std::string& schema() const { return endpoint_.schema; }
    /// Throws Fault::Usage unless the URL names one.
    void require_database() const;

private:
    PostgresEndpoint endpoint_;
    SqlTrace trace_;
    std::string address_;
    bool names_database_;
    std::shared_ptr<Connection> connection_;
};

inline bool is_true(const std::optional<std::string>& cell) {
    return cell == "t";
}
/// 0 for NULL.
std::int64_t number_in(const std::optional<std::string>& cell);

}  // namespace gmsync::postgres
