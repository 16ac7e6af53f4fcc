#include "warehouses/sql/warehouse.hpp"

#include "warehouses/sql/books.hpp"
#include "warehouses/sql/load.hpp"

namespace gmsync::sql {
namespace {

using namespace std::chrono_literals;

// No table has an empty name.
const std::string books_lock;

class SqlWarehouse final : public Warehouse {
public:
    SqlWarehouse(std::unique_ptr<Link> link, const Dialect& dialect) : link_(std::move(link)), dialect_(dialect) {}

    [[nodiscard]] std::string address() const override { return link_->address(); }
    [[nodiscard]] NameRules name_rules() const override { return dialect_.name_rules(); }
    [[nodiscard]] bool allows_parallel_loads() const override { return dialect_.allows_parallel_loads(); }

    std::optional<Binding> binding() override {
        if (!binding_ && link_->exists()) binding_ = read_binding(*link_);
        if (binding_) link_->use_zone(binding_->zone);
        return binding_;
    }

    Binding bind(const Binding& wanted, Duration lock_wait) override {
        link_->create();
        Transaction transaction(*link_, books_lock, lock_wait);
        if (!read_binding(*link_)) create_books({*link_, dialect_, wanted.zone}, wanted);
        transaction.commit();
        return binding().value();
    }

    void rebind(const std::string& source, Duration lock_wait) override {
        Transaction transaction(*link_, books_lock, lock_wait);
        write_source(*link_, source);
        transaction.commit();
        binding_.reset();
    }

    std::vector<TableState> tables() override { return read_states(database().link); }

    std::vector<TableRecord> records() override {
        const Transaction snapshot(database().link);
        return read_records(*link_);
    }

    std::unique_ptr<Load> begin(const std::string& table, Duration lock_wait) override {
        return begin_load(database(), table, lock_wait);
    }

    std::unique_ptr<TableReader> read(const std::string& table) override { return begin_reading(database(), table); }

    void record_failure(const TableResult& result, Instant time) override {
        const Database books = database();
        Transaction transaction(*link_, books_lock, 10s);
        write_run(books, result, time, std::nullopt);
        transaction.commit();
    }

private:
    Database database() {
        const std::optional<Binding> bound = binding();
        if (!bound) throw Error(Fault::Failed, "there is no warehouse at {}; run `gmsync sync` first", address());
        return {*link_, dialect_, bound->zone};
    }

    std::unique_ptr<Link> link_;
    const Dialect& dialect_;
    std::optional<Binding> binding_;
};

}  // namespace

std::unique_ptr<Warehouse> make_warehouse(std::unique_ptr<Link> link, const Dialect& dialect) {
    return std::make_unique<SqlWarehouse>(std::move(link), dialect);
}

}  // namespace gmsync::sql
