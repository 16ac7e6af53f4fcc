#pragma once

#include "ports/warehouse.hpp"
#include "warehouses/sql/link.hpp"

// gmsync's own tables. Each function works within whatever transaction is open.
namespace gmsync::sql {

void create_books(const Database& database, const Binding& binding);
/// None if there are no books. Throws if they are of a newer format.
std::optional<Binding> read_binding(Link& link);
void write_source(Link& link, const std::string& source);

std::vector<TableState> read_states(Link& link);
std::optional<TableState> read_state(Link& link, const std::string& table);
std::vector<std::string> read_stored_names(Link& link);
std::vector<TableRecord> read_records(Link& link);
std::vector<RunPair> read_changing_runs(const Database& database, const std::string& table);
std::vector<SchemaVersion> read_schemas(Link& link, const std::string& table);
std::vector<Gap> read_gaps(Link& link, const std::string& table);
std::vector<Bookmark> read_bookmarks(Link& link);

void write_state(const Database& database, const TableState& state, TableAge age);
/// `seq` is the table's after the run; none if it committed nothing.
void write_run(const Database& database, const TableResult& result, Instant time, std::optional<std::int64_t> seq);
void write_schema(const Database& database, const TableState& state, std::span<const std::string> changes);
void write_gap(const Database& database, const std::string& table, const Gap& gap);
void replace_gaps(const Database& database, const std::string& table, std::span<const Gap> gaps);
void write_upkeep(const Database& database, const std::string& table, const UpkeepRecord& record);
void write_bookmark(Link& link, const Bookmark& bookmark);
void mask_messages(Link& link, const std::function<bool(std::string&)>& mask);

}  // namespace gmsync::sql
