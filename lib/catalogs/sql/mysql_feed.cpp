#include "catalogs/sql/mysql_feed.hpp"

#include <set>

#include "db/mysql/catalog.hpp"
#include "sources/mysql/binlog/bytes.hpp"
#include "sources/mysql/binlog/feed.hpp"
#include "sources/mysql/binlog/server.hpp"
#include "sources/mysql/binlog/statement.hpp"

namespace gmsync::mysql::binlog {
namespace {

/// These are the values of lower_case_table_names.
enum class NameCase { Significant, StoredInLower, StoredAsCreated };

/// A feed never resumes, so it needs no GTIDs.
Position usable_end(Server& server) {
    server.require_usable();
    Position end = server.end();
    end.gtids.reset();
    return end;
}

class DdlFeed final : public CatalogFeed {
public:
    explicit DdlFeed(const MysqlEndpoint& endpoint)
        : server_(endpoint, {}),
          settings_(server_.connection()),
          name_case_(NameCase{parse_number<int>(settings_["lower_case_table_names"]).value_or(0)}),
          database_(as_stored(endpoint.database)),
          connection_(endpoint, {}),
          feed_(connection_, endpoint, settings_.is_mariadb(), usable_end(server_)) {}

    std::vector<ChangeHint> next(Duration wait) override {
        const auto deadline = std::chrono::steady_clock::now() + wait;
        std::set<ChangeHint> hints;
        do {
            const std::vector<Event> events = feed_.take(deadline);
            for (const Event& event : events) add_hints(event, hints);
            // A dump whose log was reset would only stay quiet.
            if (const auto place = feed_.take_quiet_place(); place && hints.empty())
                server_.require_still_written(*place, settings_);
        } while (hints.empty() && std::chrono::steady_clock::now() < deadline);
        return {hints.begin(), hints.end()};
    }

private:
    [[nodiscard]] std::string as_stored(const std::string& name) const {
        return name_case_ == NameCase::StoredInLower ? fold_case(name) : name;
    }

    void add_hints(const Event& event, std::set<ChangeHint>& hints) const {
        if (event.type == EventType::Incident) hints.emplace();
        if (event.type != EventType::Query && event.type != EventType::CompressedQuery) return;
        try {
            const Statement statement = read_statement(event);
            if (statement.kind == Statement::Kind::UnknownDdl) return add_hint({}, hints);
            for (const TableName& name : statement.altered) add_hint(name, hints);
            for (const TableName& name : statement.views) add_hint(name, hints);
        } catch (const Undecodable&) {
            hints.emplace();
        }
    }

    void add_hint(const TableName& name, std::set<ChangeHint>& hints) const {
        // Under lower_case_table_names = 2 a statement may spell a name unlike the catalog, so the hint covers the
        // whole system.
        if (name.database.empty() || name_case_ == NameCase::StoredAsCreated) {
            hints.emplace();
            return;
        }
        const std::string database = as_stored(name.database);
        if (database_.empty() ? is_system_database(database) : database != database_) return;
        hints.insert({database, name.table.empty() ? std::nullopt : std::optional(as_stored(name.table))});
    }

    Server server_;
    ServerSettings settings_;
    NameCase name_case_;
    std::string database_;
    Connection connection_;
    Feed feed_;
};

}  // namespace
}  // namespace gmsync::mysql::binlog

namespace gmsync::mysql {

std::unique_ptr<CatalogFeed> open_ddl_feed(const MysqlEndpoint& endpoint) {
    return std::make_unique<binlog::DdlFeed>(endpoint);
}

}  // namespace gmsync::mysql
