#include "warehouses/sqlite/warehouse.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "db/quoting.hpp"
#include "messages/databases.hpp"
#include "messages/warehouses.hpp"
#include "warehouses/sql/warehouse.hpp"
#include "warehouses/sqlite/advisory_lock_file.hpp"
#include "warehouses/sqlite/dialect.hpp"
#include "warehouses/sqlite/retyping.hpp"
#include "warehouses/sqlite/row_writer.hpp"
#include "warehouses/sqlite/sharing.hpp"

namespace gmsync::sqlite {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

class StatementRecord final : public sql::Record {
public:
    explicit StatementRecord(const Statement& statement) : statement_(statement) {}

    std::int64_t integer(std::size_t column) override { return statement_.integer(static_cast<int>(column)); }
    Cell value(std::size_t column, ColumnType stored) override {
        return statement_.value(static_cast<int>(column), stored, scratch_);
    }

private:
    const Statement& statement_;
    std::string scratch_;
};

/// The archive holds personal data, so nothing that is made for it is open to other users.
void create_private_file(const fs::path& path) {
    const auto failure = [&] {
        return Error(Fault::Failed,
                     msg::cannot_create_warehouse_file(path.string(), std::generic_category().message(errno)));
    };
    fs::path folder;
    for (const fs::path& part : path.parent_path()) {
        folder /= part;
        if (access(folder.c_str(), F_OK) != 0 && mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST)
            throw failure();
    }
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) throw failure();
    close(file);
}

class SqliteSqlSession final : public sql::SqlSession {
public:
    SqliteSqlSession(SqliteEndpoint endpoint, SqlTrace trace)
        : endpoint_(std::move(endpoint)), trace_(std::move(trace)) {}

    [[nodiscard]] const sql::Dialect& dialect() const override { return sqlite::dialect(); }
    [[nodiscard]] std::string address() const override { return address_of(endpoint_); }

    bool exists() override {
        // A file that we may not look at is not a missing one: opening it says why.
        return connection_ || endpoint_.path == ":memory:" || access(endpoint_.path.c_str(), F_OK) == 0 ||
               errno == EACCES;
    }

    void create(sql::Purpose purpose) override {
        if (!exists()) create_private_file(endpoint_.path);
        execute("PRAGMA page_size = 16384");
        // A copy keeps the rollback journal, with which it is written only once, and ends up as a single file.
        has_journal_mode_ = purpose == sql::Purpose::Copy;
        use_write_ahead_log();
    }

    bool has_object(const std::string& name) override {
        return finds("SELECT 1 FROM sqlite_schema WHERE name = :1 COLLATE NOCASE", {name});
    }
    /// The schema has no index, so all names are looked for in one scan.
    std::optional<std::string> reserve(std::span<const std::string> names) override {
        std::vector<std::string> tests{"0"};
        for (const std::string& name : names) tests.push_back("name = " + quote_text(name) + " COLLATE NOCASE");
        Statement taken(connection(), "SELECT 1 FROM sqlite_schema WHERE " + join(tests, " OR "));
        return taken.step() ? SqlSession::reserve(names) : std::nullopt;
    }
    bool has_any_object() override { return finds("SELECT 1 FROM sqlite_schema LIMIT 1"); }

    sql::CatalogListing list_catalog(sql::CatalogScope scope) override {
        // A virtual table has no root page, and cannot be asked for its columns without its module.
        return sql::CatalogListing(query(
            {fmt::format("SELECT s.name, 'column', c.name FROM sqlite_schema AS s, pragma_table_info(s.name) AS c "
                         "WHERE s.type = 'table' AND s.rootpage > 0 AND {0} UNION ALL "
                         "SELECT tbl_name, type, name FROM sqlite_schema WHERE type IN ('index', 'view') AND {0}",
                         scope == sql::CatalogScope::All ? "1" : "tbl_name GLOB '_gm_*'"),
             {},
             3}));
    }

    bool begin_write(const std::string& /*lock*/, Duration wait) override {
        connection().wait_for_locks(wait);
        try {
            use_write_ahead_log();
            execute("BEGIN IMMEDIATE");
            share_files(connection());
        } catch (const Error& error) {
            if (error.fault() != Fault::Locked) throw;
            return false;
        }
        return true;
    }
    void begin_read() override { execute("BEGIN"); }
    void commit() override { execute("COMMIT"); }
    void rollback() noexcept override { connection_->roll_back(); }

    std::int64_t execute(const std::string& statements) override { return connection().execute(statements); }
    std::vector<TextRow> query(const TextQuery& query) override { return connection().query(query); }

    void stream(const std::string& select, const std::function<void(sql::Record&)>& visit) override {
        Statement rows(connection(), select);
        StatementRecord record(rows);
        while (rows.step()) visit(record);
    }

    std::unique_ptr<sql::RowWriter> writer(const std::string& table, std::vector<sql::Field> fields,
                                           sql::TableAge /*age*/) override {
        return make_row_writer(connection(), table, std::move(fields), zone());
    }

    void change_type(const std::string& table, const std::string& column, ColumnType from, ColumnType to) override {
        change_column_type(connection(), table, column, from, to, zone());
    }

    void check_file() override {
        const std::string finding = query({"PRAGMA quick_check(1)", {}, 1}).at(0).at(0).value_or("");
        if (finding != "ok")
            throw Error(Fault::Failed,
                        msg::file_is_corrupt(endpoint_.path.string(), finding).with_advice(msg::restore_from_backup()));
    }

    void scrub(std::span<const std::string> /*tables*/, Duration wait) override {
        connection().wait_for_locks(wait);
        execute("VACUUM");
        if (query({"PRAGMA wal_checkpoint(TRUNCATE)", {}, 3}).at(0).at(0) == "0") return;
        throw Error(Fault::Locked, msg::old_pages_remain(endpoint_.path.string()));
    }

    bool try_advisory_lock(const std::string& name) override {
        use_write_ahead_log();
        const bool is_taken = lock_file_.take(name);
        share_files(connection());
        return is_taken;
    }
    bool is_locked_by_another(const std::string& name) override { return lock_file_.is_taken_by_another(name); }

private:
    /// The write-ahead log lets analysts, and an export, read while a run writes. A file that was restored from a dump
    /// has none yet.
    void use_write_ahead_log() {
        require_writable_files(connection());
        // Switching to it does not wait for other connections.
        for (int tries = 100; !has_journal_mode_; --tries) {
            try {
                execute("PRAGMA journal_mode = WAL");
                has_journal_mode_ = true;
            } catch (const Error& error) {
                if (error.fault() != Fault::Locked || tries == 0) throw;
                std::this_thread::sleep_for(50ms);
            }
        }
    }

    Connection& connection() {
        if (!connection_) {
            auto opened = std::make_unique<Connection>(endpoint_.path, Access::ReadWrite, trace_);
            share_files(*opened);
            reclaim_files(*opened);
            // Short checkpoints keep `follow` from pausing for a long one.
            opened->execute(
                fmt::format("PRAGMA synchronous = FULL; {}; PRAGMA threads = 2; "
                            "PRAGMA wal_autocheckpoint = 200; PRAGMA journal_size_limit = 67108864",
                            cache_size(usual_cache_kibibytes)));
            // That first read has made the files, if there were none.
            share_files(*opened);
            connection_ = std::move(opened);
        }
        return *connection_;
    }

    SqliteEndpoint endpoint_;
    SqlTrace trace_;
    AdvisoryLockFile lock_file_{endpoint_.path};
    std::unique_ptr<Connection> connection_;
    bool has_journal_mode_ = false;
};

}  // namespace
}  // namespace gmsync::sqlite

namespace gmsync {

std::unique_ptr<Warehouse> make_warehouse(const SqliteEndpoint& endpoint, SqlTrace trace) {
    return sql::make_warehouse(std::make_unique<sqlite::SqliteSqlSession>(endpoint, std::move(trace)));
}

}  // namespace gmsync
