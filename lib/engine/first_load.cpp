#include "engine/first_load.hpp"

#include "engine/read_ahead.hpp"

namespace gmsync {
namespace {

struct PrintedRows {
    RowBatch rows;
    std::vector<Print> prints;

    [[nodiscard]] std::size_t bytes() const { return rows.bytes(); }
};

}  // namespace

std::optional<std::vector<std::string>> load_rows(const SourceRows& source, const std::optional<Page>& page,
                                                  const Layout& layout, Survey& survey, ChangeWriter& writer,
                                                  const Workspace& workspace) {
    const Budget& budget = workspace.budget;
    ReadAhead<PrintedRows> reader(budget.queued_batches * budget.batch.bytes, [&](const auto& push) {
        Printer printer(layout, workspace.zone);
        source.read_page(page, [&](RowBatch&& rows) {
            std::vector<Print> prints = printer.print_all(rows);
            survey.add(rows, prints);
            push({std::move(rows), std::move(prints)});
        });
    });
    std::vector<std::string> last_key;
    while (const auto batch = reader.next()) {
        writer.append(batch->rows, batch->prints);
        if (!page) continue;
        last_key.clear();
        for (const ColumnId id : layout.key) {
            last_key.emplace_back(batch->rows.at(batch->rows.rows() - 1, position_of(id, source.columns())).value());
        }
    }
    survey.require_unique_keys(source);
    return page && survey.rows() == page->rows ? std::optional(last_key) : std::nullopt;
}

}  // namespace gmsync
