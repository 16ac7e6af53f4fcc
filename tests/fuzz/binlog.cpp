#include "db/mysql/catalog.hpp"
#include "fuzz.hpp"
#include "model/text.hpp"
#include "sources/mysql/binlog/bytes.hpp"
#include "sources/mysql/binlog/decoder.hpp"

namespace gmsync::mysql::binlog {
namespace {

struct OneDefinition final : Catalog, UnloggedDdl::Server {
    Definition definition(const TableName& table) override { return read_definition(text, table.database); }
    std::shared_ptr<const Charset> charset(const std::string& name) override {
        auto charset = std::make_shared<Charset>(name);
        charset->learn("a", "a");
        charset->learn("\xB9\xDB", "观");
        return charset;
    }
    std::vector<SourceColumn> columns(const std::string& /*table*/) override { return watched; }
    LogPosition end() override { return {}; }
    void read_ahead(const LogPosition& /*from*/, const LogPosition& /*to*/) override {}

    std::string text;
    std::vector<SourceColumn> watched;
};

/// `type[@charset];…`
WatchedTable table_of(std::string_view types) {
    WatchedTable table{.table = "t"};
    for (const std::string& type : split(types, ';')) {
        const std::vector<std::string> parts = split(type + "@", '@');
        table.wanted.push_back(table.columns.size());
        table.columns.push_back({.type = mysql::column_type(parts[0]), .declared = parts[0], .charset = parts[1]});
    }
    return table;
}

void check_entry(const LogEntry& entry, std::size_t width) {
    if (const auto* logged = std::get_if<LoggedRows>(&entry)) {
        require(logged->rows.width() == width && logged->rows.extents().size() % width == 0);
        require(logged->action != RowAction::Update || logged->rows.rows() % 2 == 0);
        return;
    }
    const LogPosition& position = std::get<LogCommit>(entry).position;
    require(parse_position(position).has_value() && position_covers(position, position));
}

}  // namespace

/// Three lines (a position, the columns of `db`.`t`, and its definition), then the events of a dump without checksums.
FUZZ_TARGET(binlog) {
    const auto start = parse_position(take_line(input));
    const WatchedTable table = table_of(take_line(input));
    OneDefinition catalog;
    catalog.text = take_line(input);
    catalog.watched = table.columns;
    UnloggedDdl unlogged_ddl(catalog);
    if (!start) return;

    Framer framer(false);
    Decoder decoder(*start, start->server, {{.database = "db"}, catalog, {table}}, unlogged_ddl);
    try {
        while (input.size() >= event_header_size) {
            const std::string_view bytes = input.substr(0, little_endian(input.substr(9, 4)));
            input.remove_prefix(bytes.size());
            const auto event = framer.frame(bytes);
            const auto entry = event ? decoder.decode(*event) : std::nullopt;
            if (!entry) continue;
            check_entry(*entry, table.wanted.size());
            if (std::holds_alternative<LogCommit>(*entry)) decoder.watch(0, table);
        }
    } catch (const Error& error) {
        require(error.fault() == Fault::Absent);
    }
}

}  // namespace gmsync::mysql::binlog
