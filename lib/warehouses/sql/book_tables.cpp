#include "warehouses/sql/book_tables.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "model/text.hpp"
#include "warehouses/sql/columns.hpp"
#include "warehouses/sql/state_json.hpp"

namespace gmsync::sql {
namespace {

using Form = BookColumn::Form;

constexpr int longest_name = 250;

std::string book_column_type(const BookColumn& column, const Dialect& dialect) {
    if (column.form == Form::Serial) return dialect.serial_type();
    return (column.form == Form::Json ? dialect.json_type()
                                      : dialect.field_type({column.name, {column.kind, column.longest}})) +
           (column.form == Form::Optional ? "" : " NOT NULL");
}

std::string create_book(const Book& book, const Dialect& dialect) {
    std::vector<std::string> parts;
    for (const BookColumn& column : book.columns)
        parts.push_back(column.name + " " + book_column_type(column, dialect));
    if (!book.primary_key.empty()) parts.push_back("PRIMARY KEY (" + book.primary_key + ")");
    if (book.primary_key.empty() && book.columns.front().form != Form::Serial) parts.push_back(dialect.spare_key());
    std::erase(parts, "");
    std::string sql =
        fmt::format("CREATE TABLE {} ({}){}", dialect.table(book.name), join(parts), dialect.table_options());
    if (!book.index.empty()) sql += fmt::format(";\nCREATE INDEX {0}_by_table ON {0} ({1})", book.name, book.index);
    return sql;
}

}  // namespace

std::vector<Field> Book::fields() const {
    std::vector<Field> all;
    for (const BookColumn& column : columns) all.push_back({column.name, {column.kind}});
    return all;
}

const std::vector<Book>& portable_books() {
    constexpr ValueKind text = ValueKind::Text;
    constexpr ValueKind number = ValueKind::Int64;
    constexpr ValueKind instant = ValueKind::Timestamp;
    const BookColumn table{"table_name", text, Form::Required, longest_name};
    // clang-format off
    static const std::vector<Book> books{
        {"_gm_runs",
         {{"run_id", number, Form::Serial}, table, {"started_at", instant}, {"status"},
          {"mode", text, Form::Optional}, {"seq", number, Form::Optional}, {"rows_read", number}, {"inserted", number},
          {"updated", number}, {"gone", number}, {"opened", number}, {"closed", number}, {"seconds", ValueKind::Double},
          {"warnings", text, Form::Json}, {"error", text, Form::Optional}},
         "", "table_name, run_id"},
        {"_gm_gaps", {table, {"gap_start", instant}, {"gap_end", instant}, {"found_at", instant}}},
        {"_gm_schemas",
         {table, {"version", number}, {"seq", number}, {"changed_at", instant}, {"changes", text, Form::Json},
          {"columns", text, Form::Json}},
         "table_name, version"},
        {"_gm_removed", {table, {"seq", number}, {"row_id", number}}, "", "table_name, seq"},
        {"_gm_events",
         {table, {"event_offset", number}, {"occurred_at", instant}, {"kind"}, {"schema_version", number},
          {"row_id", number}, {"key_columns"}, {"row_before", ValueKind::Binary, Form::Optional},
          {"row_after", ValueKind::Binary, Form::Optional}, {"reason", text, Form::Optional}},
         "table_name, event_offset"},
        {"_gm_bookmarks",
         {{"kind", text, Form::Required, 16}, {"reader", text, Form::Required, 500}, table, {"reached", number}},
         "kind, reader, table_name"},
        {"_gm_upkeep",
         {table, {"done_at", instant}, {"action"}, {"row_count", number}, {"version_count", number},
          {"event_count", number}}},
    };
    // clang-format on
    return books;
}

const Book& book_named(const std::string& name) {
    return portable_books().at(std::ranges::find(portable_books(), name, &Book::name) - portable_books().begin());
}

void create_book_tables(const Database& database) {
    const BookColumn first_day{"first_day", ValueKind::Date, Form::Optional};
    const BookColumn last_day{"last_day", ValueKind::Date, Form::Optional};
    const auto name = [](const char* column) {
        return BookColumn{column, ValueKind::Text, Form::Required, longest_name};
    };
    std::vector<Book> books{{"_gm_meta", {name("name"), {"value"}}, "name"},
                            {"_gm_tables",
                             {name("table_name"), name("stored_name"), {"kind"}, first_day, last_day, {"state"}},
                             "table_name"}};
    books.insert(books.end(), portable_books().begin(), portable_books().end());
    // There is a warehouse once this table shows, and until then the others count for nothing.
    database.link.will_create("_gm_meta");
    std::vector<std::string> statements;
    for (const Book& book : books) statements.push_back(create_book(book, database.dialect));
    // Two runs that each bring a new table must not give them one name.
    statements.emplace_back("CREATE UNIQUE INDEX _gm_tables_by_name ON _gm_tables (stored_name)");
    database.execute_all(std::move(statements));
}

void scan_book(const Database& database, const Book& book, const BatchSink& sink) {
    BatchBuilder batches(book.columns.size(), BatchLimit(), sink);
    database.link.stream(fmt::format("SELECT {} FROM {}", name_list(book.fields()), book.name), [&](Record& row) {
        for (std::size_t i = 0; i < book.columns.size(); ++i) {
            const Cell cell = row.value(i, {book.columns[i].kind});
            if (book.columns[i].form == Form::Json) {
                batches.add(respelled_json(cell.value()));
            } else {
                batches.add(cell);
            }
        }
        batches.end_row();
    });
    batches.finish();
}

void put_book(const Database& database, const Book& book, const RowBatch& rows) {
    const auto out = database.link.writer(book.name, book.fields(), TableAge::Old);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        for (std::size_t i = 0; i < book.columns.size(); ++i) {
            const Cell cell = rows.at(row, i);
            if (!cell) {
                out->null();
            } else if (book.columns[i].form == Form::Json) {
                out->json(*cell);
            } else if (!out->value(*cell)) {
                throw Error(Fault::Failed, "{} has a damaged value in {}; correct it", book.name, book.columns[i].name);
            }
        }
        out->end_row();
    }
    out->flush();
    const BookColumn& first = book.columns.front();
    if (first.form == Form::Serial) database.execute_all({database.dialect.resume_serial(book.name, first.name)});
}

}  // namespace gmsync::sql
