#pragma once

#include "model/row_batch.hpp"
#include "warehouses/sql/link.hpp"

// The shapes of gmsync's own tables, and copying their rows without regard to what they mean.
namespace gmsync::sql {

struct BookColumn {
    enum class Form { Required, Optional, Json, Serial };

    std::string name;
    ValueKind kind = ValueKind::Text;
    Form form = Form::Required;
    int longest = 0;  ///< of a text in a key, where keys are of limited length
};

struct Book {
    std::string name;
    std::vector<BookColumn> columns;
    std::string primary_key;
    std::string index;

    [[nodiscard]] std::vector<Field> fields() const;
};

/// All but `_gm_meta` and `_gm_tables`, which describe one database and so are never copied as they are.
const std::vector<Book>& portable_books();
const Book& book_named(const std::string& name);
void create_book_tables(const Database& database);

void scan_book(const Database& database, const Book& book, const BatchSink& sink);
void put_book(const Database& database, const Book& book, const RowBatch& rows);

}  // namespace gmsync::sql
