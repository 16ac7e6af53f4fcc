#include "report/history/answer_writer.hpp"

#include <utility>

#include "messages/labels.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/terminal_text.hpp"

namespace gmsync {

CsvCell time_cell(const std::optional<WallTime>& time) {
    return time ? CsvCell(to_the_second(*time), CsvCell::Kind::Time) : CsvCell();
}

std::string word_for(Audience audience, std::string_view enum_name) {
    return std::string(audience == Audience::People ? translated(enum_name, label_context) : enum_name);
}

void AnswerWriter::add(const HistoryRecord& record) {
    constexpr std::size_t most_records = 1000;
    constexpr std::size_t most_bytes = std::size_t{8} << 20U;
    ++records_;
    if (has_begun_) return write(record);
    first_.push_back(record);
    first_bytes_ += bytes_of(record.values) + bytes_of(record.before);
    if (first_.size() == most_records || first_bytes_ >= most_bytes) begin();
}

void AnswerWriter::begin() {
    has_begun_ = true;
    const Headings headings = choose_columns(first_);
    Output& out = output_.out;
    if (output_.workbook != nullptr) output_.workbook->add_sheet(headings.sheet, headings.workbook);
    output_.head.insert(output_.head.end(),
                        {{"timezone", output_.zone.name()}, {"warnings", warnings_json(output_.warnings)}});
    if (out.form() == Form::Json) out.begin_rows(output_.head);
    if (out.form() == Form::Csv)
        out.write(std::string(csv_byte_order_mark) + csv_line(Cells(headings.csv.begin(), headings.csv.end())));
    if (out.form() == Form::Text && output_.workbook == nullptr && !first_.empty())
        text_.emplace(out, headings.text, output_.width, headings.overflow);
    for (const HistoryRecord& record : std::exchange(first_, {})) write(record);
}

void AnswerWriter::write(const HistoryRecord& record) {
    Output& out = output_.out;
    if (text_) text_->add(text_of(record));
    if (out.form() == Form::Json) out.add_row(json_of(record));
    if (out.form() == Form::Csv) {
        for (const Cells& cells : cells_of(record, Audience::Programs)) out.write(csv_line(cells));
    }
    if (output_.workbook == nullptr) return;
    for (const Cells& cells : cells_of(record, Audience::People)) output_.workbook->add_row(cells);
}

/// A workbook is sent on without the terminal's warnings, so it carries them itself.
void AnswerWriter::close_workbook() const {
    Workbook& workbook = *output_.workbook;
    if (!output_.warnings.empty()) workbook.add_sheet(tr("notes"), {tr("notes")});
    for (const Warning& warning : output_.warnings) workbook.add_row(Cells{in_words(warning.message)});
    workbook.close();
}

void AnswerWriter::finish() {
    has_all_records_ = true;
    if (!has_begun_) begin();
    Output& out = output_.out;
    const std::vector<std::string> left_out = text_ ? text_->finish() : std::vector<std::string>();
    if (out.form() == Form::Text) out.write((text_ ? "\n" : "") + printable(closing_line(records_)) + "\n");
    if (!left_out.empty())
        out.write(printable(tr("No room for {}; --csv and --xlsx have all columns.", listed(left_out))) + "\n");
    if (output_.workbook != nullptr) close_workbook();
    out.finish();
}

}  // namespace gmsync
