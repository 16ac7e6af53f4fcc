#pragma once

#include "model/run_result.hpp"
#include "report/format/fitted_table.hpp"
#include "report/format/workbook.hpp"
#include "report/history/record_words.hpp"

// These write the answers of `history show`, `changes` and `trace` record by record, since one may not fit in memory.
namespace gmsync {

/// Says where an answer goes, and how it is to look.
struct AnswerOutput {
    Output& out;
    Workbook* workbook = nullptr;  ///< if there is one, a terminal gets only the closing line
    Zone zone;
    Ids ids = Ids::Hidden;
    std::optional<std::size_t> width;
    Json::Members head;  ///< of the JSON document
    std::vector<Warning> warnings;
};

/// People read a workbook, in their language. Programs read CSV, whose words never change.
enum class Audience { People, Programs };

/// `enum_name` names a value of one of the LabelledEnums.
std::string word_for(Audience audience, std::string_view enum_name);

class AnswerWriter {
public:
    explicit AnswerWriter(AnswerOutput output) : output_(std::move(output)) {}
    virtual ~AnswerWriter() = default;

    void add(const HistoryRecord& record);
    void finish();

protected:
    using Cells = std::vector<CsvCell>;

    /// What an answer's columns are called, for people and for spreadsheets.
    struct Headings {
        std::vector<TextTable::Heading> text;
        std::string sheet;
        std::vector<std::string> csv;  ///< are the same in every language
        std::vector<std::string> workbook;
        Overflow overflow = Overflow::OnNextLine;
    };

    /// This is called once, with the first records.
    virtual Headings choose_columns(std::span<const HistoryRecord> first) = 0;
    [[nodiscard]] virtual std::vector<std::string> text_of(const HistoryRecord& record) const = 0;
    [[nodiscard]] virtual std::vector<Cells> cells_of(const HistoryRecord& record, Audience audience) const = 0;
    [[nodiscard]] virtual Json json_of(const HistoryRecord& record) const = 0;
    [[nodiscard]] virtual std::string closing_line(std::int64_t records) const = 0;

    [[nodiscard]] RecordWords words(const HistoryRecord& record) const { return {record, output_.zone, output_.ids}; }
    [[nodiscard]] const Zone& zone() const { return output_.zone; }
    [[nodiscard]] Ids ids() const { return output_.ids; }
    /// Tells whether choose_columns() is given every record of the answer.
    [[nodiscard]] bool has_all_records() const { return has_all_records_; }

private:
    void begin();
    void close_workbook() const;
    void write(const HistoryRecord& record);

    AnswerOutput output_;
    std::vector<HistoryRecord> first_;
    std::size_t first_bytes_ = 0;
    bool has_begun_ = false;
    bool has_all_records_ = false;
    std::optional<FittedTable> text_;
    std::int64_t records_ = 0;
};

std::unique_ptr<AnswerWriter> rows_writer(AnswerOutput output, const ArchivedTable& table);
std::unique_ptr<AnswerWriter> changes_writer(AnswerOutput output);
std::unique_ptr<AnswerWriter> trace_writer(AnswerOutput output);

CsvCell time_cell(const std::optional<WallTime>& time);

}  // namespace gmsync
