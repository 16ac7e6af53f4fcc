#include "warehouses/sqlite/row_writer.hpp"

#include <sqlite3.h>

#include "model/text.hpp"
#include "warehouses/sql/columns.hpp"
#include "warehouses/sqlite/values.hpp"

namespace gmsync::sqlite {
namespace {

class InsertWriter final : public sql::RowWriter {
public:
    InsertWriter(Connection& connection, const std::string& table, std::vector<sql::Field> fields, const Zone& zone)
        : connection_(connection),
          fields_(std::move(fields)),
          zone_(zone),
          scratch_(fields_.size()),
          insert_(connection, fmt::format("INSERT INTO {} ({}) VALUES ({})", table, sql::name_list(fields_),
                                          join(std::vector<std::string>(fields_.size(), "?")))) {}

    void null() override { check(sqlite3_bind_null(insert_.handle(), ++bound_)); }
    void integer(std::int64_t number) override { check(sqlite3_bind_int64(insert_.handle(), ++bound_, number)); }
    void boundary(WallTime time) override { json(scratch_[bound_] = boundary_text(time)); }
    void json(std::string_view text) override {
        check(sqlite3_bind_text64(insert_.handle(), ++bound_, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
    }

    bool value(std::string_view text) override {
        const Stored stored = encode(fields_[bound_].type, text, zone_, scratch_[bound_]);
        if (const auto* characters = std::get_if<Text>(&stored)) {
            json(characters->bytes);
        } else if (const auto* number = std::get_if<std::int64_t>(&stored)) {
            integer(*number);
        } else if (const auto* real = std::get_if<double>(&stored)) {
            check(sqlite3_bind_double(insert_.handle(), ++bound_, *real));
        } else if (const auto* blob = std::get_if<Blob>(&stored)) {
            check(
                sqlite3_bind_blob64(insert_.handle(), ++bound_, blob->bytes.data(), blob->bytes.size(), SQLITE_STATIC));
        }
        return !std::holds_alternative<std::monostate>(stored);
    }

    void end_row() override {
        insert_.step();
        bound_ = 0;
    }
    void flush() override {}

private:
    void check(int outcome) const {
        if (outcome != SQLITE_OK) throw connection_.error();
    }

    Connection& connection_;
    std::vector<sql::Field> fields_;
    Zone zone_;
    std::vector<std::string> scratch_;
    Statement insert_;
    int bound_ = 0;
};

}  // namespace

std::unique_ptr<sql::RowWriter> make_row_writer(Connection& connection, const std::string& table,
                                                std::vector<sql::Field> fields, const Zone& zone) {
    return std::make_unique<InsertWriter>(connection, table, std::move(fields), zone);
}

}  // namespace gmsync::sqlite
