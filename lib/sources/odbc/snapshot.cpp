#include "sources/odbc/snapshot.hpp"

#include "db/filter_sql.hpp"
#include "messages/odbc.hpp"
#include "model/stamps.hpp"
#include "model/text.hpp"
#include "sources/odbc/catalog.hpp"
#include "sources/odbc/conditions.hpp"

namespace gmsync::odbc {
namespace {

class OdbcSnapshot final : public Snapshot {
public:
    OdbcSnapshot(Connection& connection, Dialect& dialect, const std::string& table)
        : transaction_{connection}, dialect_(dialect), clock_(dialect.clock()) {
        dialect.begin(table);
        schema_ = describe_tables(connection, dialect, {&table, 1}).front();
        if (schema_.columns.empty()) throw Error(Fault::Failed, msg::driver_lists_no_columns());
    }

    [[nodiscard]] const Schema& schema() const override { return schema_; }
    [[nodiscard]] SourceClock clock() const override { return clock_; }

    void read(const ReadRequest& request, const BatchSink& sink) override {
        Select select{&schema_, request.columns,
                      all_of_conditions(may_pass_filter(request), may_be_recent(dialect_, request))};
        select.limit = request.first_rows;
        select.page = request.page;
        for (const Since& since : request.recent) select.columns.push_back(since.column);
        BatchBuilder batches(request.columns.size(), request.limit, sink);
        dialect_.stream(select, [&](const RowBatch& rows) {
            for (std::size_t row = 0; row < rows.rows(); ++row) {
                if (!is_asked_for(request, rows, row)) continue;
                for (std::size_t i = 0; i < request.columns.size(); ++i)
                    batches.add(value(*request.columns[i], rows.at(row, i)));
                batches.end_row();
            }
        });
        batches.finish();
    }

    std::vector<WallTime> stamps(const StampRequest& request) override {
        const bool wants_newest = request.order == StampRequest::Order::NewestFirst;
        Select select{&schema_, {request.column}, has_stamp_up_to(dialect_, request)};
        if (!select.condition.empty()) {
            select.limit = request.limit;
            if (request.order != StampRequest::Order::Any)
                select.order = {"t." + dialect_.name(request.column->name) + (wants_newest ? " DESC" : "")};
        }
        ChosenStamps chosen(request);
        for_each_stamp(select, request.zone, [&](WallTime time) { chosen.offer(time); });
        return chosen.in_order();
    }

    TimeRange time_range(const SourceColumn* column, const Zone& zone) override {
        const Term count{"COUNT(*)", Reading::Text};
        TimeRange range{.rows = count_in(dialect_.single_row({&count, 1}, schema_.table, ""))};
        if (column == nullptr) return range;
        if (const std::string condition = has_stamp(dialect_, *column); !condition.empty()) {
            const std::string name = dialect_.name(column->name);
            const std::array terms{count, dialect_.term(*column, "MIN(" + name + ")"),
                                   dialect_.term(*column, "MAX(" + name + ")")};
            const RowBatch row = dialect_.single_row(terms, schema_.table, condition);
            return {range.rows, count_in(row), stamp(*column, row.at(0, 1), zone), stamp(*column, row.at(0, 2), zone)};
        }
        for_each_stamp({&schema_, {column}}, zone, [&](WallTime time) { add_stamp(range, time); });
        return range;
    }

private:
    struct Transaction {
        Connection& connection;
        ~Transaction() { connection.end_transaction(); }
    };

    /// Nothing tells in which character set an unknown product takes a literal.
    [[nodiscard]] std::string may_pass_filter(const ReadRequest& request) const {
        const auto name = [&](const SourceColumn& column) { return dialect_.name(column.name); };
        const auto text = [&](const SourceColumn& /*column*/, const std::string& value) {
            const bool is_safe = is_plain_ascii(value) && value.find('\\') == std::string::npos;
            return is_safe ? std::optional(dialect_.text_literal(value)) : std::nullopt;
        };
        return filter_condition(schema_, request.filter, {name, text});
    }

    static std::int64_t count_in(const RowBatch& row) {
        return static_cast<std::int64_t>(parse_number<double>(row.at(0, 0).value_or("")).value_or(0));
    }

    Cell value(const SourceColumn& column, Cell cell) {
        if (!cell || column.type.is_string()) return cell;
        if (column.type.kind == ValueKind::Float) {
            // A driver may have read it from its shortest digits, which as a double are another number.
            if (const auto number = parse_number<double>(*cell))
                return scratch_ = format_double(static_cast<float>(*number));
        }
        // ODBC spells a half `.5`.
        if (column.type.kind == ValueKind::Decimal && (cell->starts_with('.') || cell->starts_with("-."))) {
            respelled_.assign(*cell).insert(cell->find('.'), "0");
            cell = respelled_;
        }
        return canonical(column.type, *cell, scratch_);
    }

    std::optional<WallTime> stamp(const SourceColumn& column, Cell cell, const Zone& zone) {
        return read_stamp(value(column, cell), zone);
    }

    template <typename Visit>
    void for_each_stamp(const Select& select, const Zone& zone, const Visit& visit) {
        dialect_.stream(select, [&](const RowBatch& rows) {
            for (std::size_t row = 0; row < rows.rows(); ++row) {
                if (const auto time = stamp(*select.columns[0], rows.at(row, 0), zone)) visit(*time);
            }
        });
    }

    bool is_asked_for(const ReadRequest& request, const RowBatch& rows, std::size_t row) {
        return is_picked(request, [&](std::size_t i) {
            return value(*request.recent[i].column, rows.at(row, request.columns.size() + i));
        });
    }

    Transaction transaction_;
    Dialect& dialect_;
    SourceClock clock_;
    Schema schema_;
    std::string scratch_;
    std::string respelled_;
};

}  // namespace

std::unique_ptr<Snapshot> open_snapshot(Connection& connection, Dialect& dialect, const std::string& table) {
    return std::make_unique<OdbcSnapshot>(connection, dialect, table);
}

}  // namespace gmsync::odbc
