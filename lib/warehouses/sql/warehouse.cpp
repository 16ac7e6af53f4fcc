#include "warehouses/sql/warehouse.hpp"

#include "warehouses/sql/book_tables.hpp"
#include "warehouses/sql/books.hpp"
#include "warehouses/sql/columns.hpp"
#include "warehouses/sql/indexes.hpp"
#include "warehouses/sql/load.hpp"

namespace gmsync::sql {
namespace {

using namespace std::chrono_literals;

// No table has an empty name.
const std::string books_lock;

class SqlWhole final : public WholeWarehouse {
public:
    SqlWhole(const Database& database, std::unique_ptr<Transaction> transaction)
        : database_(database), transaction_(std::move(transaction)) {}

    std::vector<TableState> tables() override { return read_states(database_.link); }
    std::unique_ptr<TableReader> read(const std::string& table) override {
        return begin_reading(database_, table, nullptr);
    }
    [[nodiscard]] std::vector<std::string> books() const override {
        std::vector<std::string> all;
        for (const Book& book : portable_books()) all.push_back(book.name);
        return all;
    }
    void scan_book(const std::string& book, const BatchSink& sink) override {
        sql::scan_book(database_, book_named(book), sink);
    }

    std::unique_ptr<Load> begin(const std::string& table) override { return begin_load(database_, table, nullptr); }
    void put_book(const std::string& book, const RowBatch& rows) override {
        sql::put_book(database_, book_named(book), rows);
    }
    void commit() override { transaction_->commit(); }

private:
    Database database_;
    std::unique_ptr<Transaction> transaction_;
};

class SqlWarehouse final : public Warehouse {
public:
    explicit SqlWarehouse(std::unique_ptr<Link> link) : link_(std::move(link)), dialect_(link_->dialect()) {}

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
        const Database bound = database();
        return begin_load(bound, table, std::make_unique<Transaction>(*link_, table, lock_wait));
    }

    std::unique_ptr<TableReader> read(const std::string& table) override {
        const Database bound = database();
        return begin_reading(bound, table, std::make_unique<Transaction>(*link_));
    }

    void record_failure(const TableResult& result, Instant time) override {
        const Database books = database();
        Transaction transaction(*link_, books_lock, 10s);
        write_run(books, result, time, std::nullopt);
        transaction.commit();
    }

    std::unique_ptr<WholeWarehouse> read_whole() override {
        const Database bound = database();
        return std::make_unique<SqlWhole>(bound, std::make_unique<Transaction>(*link_));
    }

    std::unique_ptr<WholeWarehouse> make_whole(const Binding& binding, Duration lock_wait) override {
        // Asked twice, since create() would already change the settings of someone else's file.
        if (link_->exists()) require_empty();
        link_->create();
        link_->use_zone(binding.zone);
        auto transaction = std::make_unique<Transaction>(*link_, books_lock, lock_wait);
        require_empty();
        const Database made{*link_, dialect_, binding.zone};
        create_books(made, binding);
        return std::make_unique<SqlWhole>(made, std::move(transaction));
    }

    void mask_messages(const std::function<bool(std::string&)>& mask, Duration lock_wait) override {
        Transaction transaction(database().link, books_lock, lock_wait);
        sql::mask_messages(*link_, mask);
        transaction.commit();
    }

    void scrub(std::span<const Layout> tables, Duration lock_wait) override {
        std::vector<std::string> all{"_gm_events", "_gm_runs"};
        for (const Layout& layout : tables) {
            for (const Part part : parts_of(layout)) all.push_back(table_name(part, layout));
        }
        link_->scrub(all, lock_wait);
    }

    void prepare_export(const Layout& layout, Duration lock_wait) override {
        Link& link = database().link;
        std::vector<std::string> statements;
        for (const IndexDefinition& index : export_indexes(layout, dialect_)) {
            if (!link.has_index(index.name, table_name(index.part, layout))) statements.push_back(index.create);
        }
        if (statements.empty()) return;
        Transaction transaction(link, layout.table, lock_wait);
        link.add_indexes(statements);
        transaction.commit();
    }

    std::vector<Bookmark> bookmarks() override { return read_bookmarks(database().link); }
    void save(const Bookmark& bookmark, Duration lock_wait) override {
        Transaction transaction(database().link, books_lock, lock_wait);
        write_bookmark(*link_, bookmark);
        transaction.commit();
    }
    bool claim(const std::string& name) override { return link_->claim(name); }
    bool is_claimed(const std::string& name) override { return link_->is_claimed(name); }

private:
    void require_empty() {
        if (!link_->has_any_object()) return;
        throw Error(Fault::Usage, "{} is not empty: it holds {}; name a new file, database or schema", address(),
                    link_->has_object("_gm_meta") ? "an archive" : "other tables");
    }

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

std::unique_ptr<Warehouse> make_warehouse(std::unique_ptr<Link> link) {
    return std::make_unique<SqlWarehouse>(std::move(link));
}

}  // namespace gmsync::sql
