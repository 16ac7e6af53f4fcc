#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/read_request.hpp"
#include "model/table_state.hpp"

namespace gmsync {

/// One table as it was at one moment. Its columns cannot change while this lives, so it should not live long.
class Snapshot {
public:
    virtual ~Snapshot() = default;

    [[nodiscard]] virtual const Schema& schema() const = 0;
    /// Taken just before that moment.
    [[nodiscard]] virtual SourceClock clock() const = 0;
    /// Streams canonical values, each row once. It returns only if it has delivered all that were asked for.
    virtual void read(const ReadRequest& request, const BatchSink& sink) = 0;
    virtual std::vector<WallTime> stamps(const StampRequest& request) = 0;
    /// Counts every row. Without a column it does only that.
    virtual TimeRange time_range(const SourceColumn* column, const Zone& zone) = 0;
};

/// One connection to the database that is copied; it only ever reads. It serves one snapshot at a time, and after a
/// Fault::Transient it connects again by itself.
class Source {
public:
    virtual ~Source() = default;

    /// Names the database, and not the account.
    [[nodiscard]] virtual std::string address() const = 0;
    virtual SourceClock clock() = 0;
    /// The base tables that this account can see.
    virtual std::vector<std::string> tables() = 0;
    virtual std::unique_ptr<Snapshot> open(const std::string& table) = 0;

    /// Its product and version.
    virtual std::string server() = 0;
    virtual std::vector<std::string> databases() = 0;
    /// In the order of `tables`, with their partitions, at a cost that does not grow by a query for each. One that
    /// cannot be seen has no columns.
    virtual std::vector<Schema> describe(std::span<const std::string> tables) = 0;
    /// A query for people to run, which gives `table_name`, `min_time`, `max_time` and `incr_field` for each column.
    [[nodiscard]] virtual std::string range_check(std::span<const TableColumn> columns) const = 0;
};

using SourceFactory = std::function<std::unique_ptr<Source>()>;

}  // namespace gmsync
