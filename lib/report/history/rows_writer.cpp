#include <fmt/core.h>

#include <set>

#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/history/answer_writer.hpp"

namespace gmsync {
namespace {

class RowsWriter final : public AnswerWriter {
public:
    RowsWriter(AnswerOutput output, const ArchivedTable& table)
        : AnswerWriter(std::move(output)), table_(table), layout_(table.state.layout), format_(layout_, zone()) {}

private:
    /// A terminal gets the label and the columns that say what happened first, and the row's own id last.
    void order_for_reading(std::span<const HistoryRecord> first) {
        const ColumnMeanings& meanings = table_.meanings;
        const auto add = [&](std::optional<ColumnId> id) {
            if (id && std::ranges::count(shown_, *id) == 0) shown_.push_back(*id);
        };
        add(layout_.age);
        for (const ColumnId id : meanings.label) add(id);
        add(meanings.object_name);
        const bool repeats_object =
            meanings.object_name && ids() == Ids::Hidden && meanings.of(ReportRole::Object) != meanings.object_name;
        for (const ReportRole role : {ReportRole::Object, ReportRole::State, ReportRole::Type, ReportRole::Actor})
            add(meanings.of(role));
        const bool has_own_id = layout_.key.size() == 1 && !named_.contains(layout_.key.front()) &&
                                layout_.columns[layout_.key.front()].type.is_string();
        if (ids() == Ids::Shown && has_own_id) shown_.insert(shown_.begin(), layout_.key.front());
        for (const ColumnId id : layout_.all_columns()) {
            const auto has_value = [&](const HistoryRecord& record) { return record.values[id].has_value(); };
            const bool is_last = has_own_id && id == layout_.key.front() && !shown_.empty();
            if (!is_last && (layout_.columns[id].state == ColumnState::Live || std::ranges::any_of(first, has_value)))
                add(id);
        }
        if (has_own_id) add(layout_.key.front());
        if (repeats_object) std::erase(shown_, meanings.of(ReportRole::Object));
    }

    Headings choose_columns(std::span<const HistoryRecord> first) override {
        for (const auto& [id, table] : table_.meanings.references) {
            if (!table.empty()) named_.insert(id);
        }
        for (const HistoryRecord& record : first) {
            for (const auto& entry : record.names) named_.insert(entry.first);
            shows_gone_ = shows_gone_ || record.gone_at;
        }
        shows_gone_ = shows_gone_ || (layout_.is_history() && !has_all_records());
        has_gone_columns_ = shows_gone_ || layout_.is_history();
        order_for_reading(first);

        Headings headings{.sheet = layout_.table, .overflow = Overflow::LeftOut};
        if (shows_gone_) headings.text.push_back({tr("gone")});
        for (const ColumnId id : shown_) {
            const ColumnType type = layout_.columns[id].type;
            const bool is_number = (type.is_exact_number() || type.is_floating()) && !named_.contains(id);
            headings.text.push_back({format_.name(id), is_number ? flush_right : TextTable::Align::Left});
        }
        for (const ColumnId id : layout_.all_columns()) {
            headings.csv.push_back(format_.name(id));
            headings.workbook.push_back(format_.name(id));
            if (!named_.contains(id)) continue;
            headings.csv.push_back(format_.name(id) + " (name)");
            headings.workbook.push_back(tr("{} (name)", format_.name(id)));
        }
        if (!has_gone_columns_) return headings;
        for (auto* names : {&headings.csv, &headings.workbook})
            names->insert(names->end(), {"_gm_gone_at", "_gm_gone_reason"});
        return headings;
    }

    [[nodiscard]] std::vector<std::string> text_of(const HistoryRecord& record) const override {
        const RecordWords said = words(record);
        std::vector<std::string> cells;
        if (shows_gone_) cells.push_back(word_for(Audience::People, record.gone_reason));
        for (const ColumnId id : shown_) cells.push_back(record.values[id] ? said.value(id) : "");
        return cells;
    }

    [[nodiscard]] std::vector<Cells> cells_of(const HistoryRecord& record, Audience /*audience*/) const override {
        Cells cells;
        for (const ColumnId id : layout_.all_columns()) {
            cells.push_back(format_.csv(record.values, id));
            if (named_.contains(id))
                cells.push_back(record.names.contains(id) ? CsvCell(record.names.at(id)) : CsvCell());
        }
        if (has_gone_columns_)
            cells.insert(cells.end(),
                         {time_cell(record.gone_at), record.gone_at ? CsvCell(record.gone_reason) : CsvCell()});
        return {cells};
    }

    [[nodiscard]] Json json_of(const HistoryRecord& record) const override {
        Json::Members members = format_.json(record.values, layout_.all_columns());
        if (has_gone_columns_) {
            members.emplace_back("_gm_gone_at", time_text(record.gone_at));
            members.emplace_back("_gm_gone_reason", record.gone_at ? Json(record.gone_reason) : Json());
        }
        members.emplace_back(layout_.find("names") ? "_gm_names" : "names", format_.names_json(record.names));
        return Json::object(members);
    }

    [[nodiscard]] std::string closing_line(std::int64_t records) const override {
        return tr("{} of {}", count_of(records, "row"), layout_.table);
    }

    const ArchivedTable& table_;
    const Layout& layout_;
    RowFormat format_;
    std::set<ColumnId> named_;  ///< the columns that get a column of names beside them
    std::vector<ColumnId> shown_;
    bool shows_gone_ = false;
    bool has_gone_columns_ = false;
};

}  // namespace

std::unique_ptr<AnswerWriter> rows_writer(AnswerOutput output, const ArchivedTable& table) {
    return std::make_unique<RowsWriter>(std::move(output), table);
}

}  // namespace gmsync
