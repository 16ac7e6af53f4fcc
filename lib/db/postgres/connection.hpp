#pragma once

#include <functional>
#include <memory>
#include <span>

#include "db/text_query.hpp"
#include "model/endpoint.hpp"
#include "model/error.hpp"
#include "model/observer.hpp"
#include "model/value.hpp"

struct pg_conn;
struct pg_result;

namespace gmsync::postgres {

/// A session in UTC and UTF-8, with ISO output, whose search path is its schema alone.
class Connection {
public:
    Connection(const PostgresEndpoint& endpoint, SqlTrace trace);
    ~Connection();

    /// Returns how many rows the last statement changed.
    std::int64_t execute(const std::string& statements);
    std::vector<TextRow> query(const TextQuery& query);
    /// Each row's cells, as the server prints them.
    void stream(const std::string& select, const std::function<void(std::span<const Cell>)>& visit);
    /// Sends rows to a binary `COPY`. The statement stays open for more until the connection is needed for another.
    void copy_in(const std::string& statement, std::string_view rows);

    /// False if it broke, or was left in the middle of a `COPY`: it can then only be closed.
    [[nodiscard]] bool is_ready() const;
    [[nodiscard]] const std::string& schema() const { return schema_; }

private:
    struct Clear {
        void operator()(pg_result* result) const;
    };
    using Result = std::unique_ptr<pg_result, Clear>;

    Result send(const std::string& statements);
    void put(std::string_view bytes);
    void end_copy_in();
    void finish_copy();
    [[nodiscard]] Error error(const pg_result* result) const;
    [[nodiscard]] Error error(std::string_view state, const std::string& cause) const;

    std::string address_;
    std::string schema_;
    SqlTrace trace_;
    std::unique_ptr<soci::session> session_;
    pg_conn* handle_ = nullptr;
    std::string open_copy_;
};

}  // namespace gmsync::postgres
