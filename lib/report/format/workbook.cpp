#include "report/format/workbook.hpp"

#include <fmt/core.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <fstream>

#include "messages/history.hpp"
#include "model/error.hpp"
#include "model/temporary_files.hpp"
#include "model/text.hpp"
#include "model/time.hpp"
#include "report/format/terminal_text.hpp"

namespace gmsync {
namespace {

constexpr lxw_row_t rows_of_sheet = 1'048'576;
constexpr std::size_t longest_cell_text = 32'767;
constexpr std::size_t digits_of_excel = 15;

std::optional<double> exact_number(const std::string& text) {
    const std::string_view digits = std::string_view(text).substr(0, text.find_first_of("eE"));
    const std::size_t first = digits.find_first_of("123456789");
    const std::size_t last =
        digits.find('.') == std::string_view::npos ? digits.size() - 1 : digits.find_last_of("123456789");
    const std::string_view significant = first == std::string_view::npos ? "" : digits.substr(first, last + 1 - first);
    const auto number = parse_number<double>(text);
    const std::size_t count = significant.size() - std::ranges::count(significant, '.');
    return number && std::isfinite(*number) && count <= digits_of_excel ? number : std::nullopt;
}

/// Excel counts days from the end of 1899, and is wrong before March 1900.
std::optional<double> serial_day(WallTime time) {
    using namespace std::chrono;
    if (time < local_days(year(1900) / March / 1)) return std::nullopt;
    return duration<double, days::period>(time - local_days(year(1899) / December / 30)).count();
}

/// A cell is UTF-8 without NUL, and a sheet's name has at most 31 characters and none of Excel's marks.
std::string sheet_text(std::string_view text) {
    std::string whole = replace_all(repair_utf8(text), std::string_view("\0", 1), "\\0");
    for (const char* barred_by_xml : {"\uFFFE", "\uFFFF"}) whole = replace_all(whole, barred_by_xml, "\uFFFD");
    if (whole.size() <= longest_cell_text || code_points(whole).size() <= longest_cell_text / 2) return whole;
    return std::string(utf8_prefix(whole, longest_cell_text - 3)) + "…";
}
std::string sheet_name(const std::string& name, int part) {
    std::string plain(utf8_prefix(printable(name), 27));
    std::ranges::replace_if(
        plain, [](char c) { return std::string_view(R"([]:*?/\')").find(c) != std::string_view::npos; }, '_');
    return part == 1 ? plain : fmt::format("{} {}", plain, part);
}

}  // namespace

class Workbook::Writer {
public:
    explicit Writer(const std::string& path) : path_(path), unfinished_(path + ".part"), folder_(temporary_folder()) {
        // The library would find a wrong path only after all rows, and then print about it.
        if (!std::ofstream(unfinished_)) fail(std::generic_category().message(errno));
        lxw_workbook_options options{};
        options.constant_memory = LXW_TRUE;
        options.tmpdir = folder_.data();
        book_.reset(workbook_new_opt(unfinished_.c_str(), &options));
        if (!book_) fail(lxw_strerror(LXW_ERROR_MEMORY_MALLOC_FAILED));
        header_ = workbook_add_format(book_.get());
        format_set_bold(header_);
        date_ = number_format("yyyy-mm-dd");
        time_ = number_format("yyyy-mm-dd hh:mm:ss");
        whole_ = number_format("0");
    }
    ~Writer() { std::remove(unfinished_.c_str()); }
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    void add_sheet(const std::string& name, std::vector<std::string> headings) {
        finish_sheet();
        name_ = name;
        headings_ = std::move(headings);
        part_ = 0;
        begin_part();
    }

    void add_row(std::span<const CsvCell> cells) {
        if (row_ == rows_of_sheet) {
            finish_sheet();
            begin_part();
        }
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (cells[column].text) write(static_cast<lxw_col_t>(column), cells[column], nullptr);
        }
        ++row_;
    }

    void close() {
        finish_sheet();
        check(workbook_close(book_.release()));
        if (std::rename(unfinished_.c_str(), path_.c_str()) != 0) fail(std::generic_category().message(errno));
    }

private:
    [[noreturn]] void fail(const std::string& why) const {
        throw Error(Fault::Failed, msg::workbook_not_written(path_, why));
    }
    /// The library does not check the writes to its temporary files, so only errno shows a full disk.
    void check(lxw_error error) const {
        if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail(std::generic_category().message(errno));
        if (error != LXW_NO_ERROR) fail(lxw_strerror(error));
    }

    lxw_format* number_format(const char* pattern) {
        lxw_format* format = workbook_add_format(book_.get());
        format_set_num_format(format, pattern);
        return format;
    }

    void begin_part() {
        // A table may have the name of the sheet of notes.
        while (workbook_get_worksheet_by_name(book_.get(), sheet_name(name_, ++part_).c_str()) != nullptr) {
        }
        sheet_ = workbook_add_worksheet(book_.get(), sheet_name(name_, part_).c_str());
        if (sheet_ == nullptr) fail(lxw_strerror(LXW_ERROR_CREATING_TMPFILE));
        worksheet_freeze_panes(sheet_, 1, 0);
        widths_.assign(headings_.size(), 0);
        row_ = 0;
        for (std::size_t column = 0; column < headings_.size(); ++column)
            write(static_cast<lxw_col_t>(column), headings_[column], header_);
        ++row_;
    }

    void finish_sheet() {
        if (sheet_ == nullptr) return;
        for (std::size_t column = 0; column < widths_.size(); ++column) {
            const auto place = static_cast<lxw_col_t>(column);
            check(worksheet_set_column(sheet_, place, place,
                                       static_cast<double>(std::min<std::size_t>(widths_[column], 50) + 3), nullptr));
        }
        check(worksheet_autofilter(sheet_, 0, 0, row_ - 1, static_cast<lxw_col_t>(headings_.size() - 1)));
    }

    void write(lxw_col_t column, const CsvCell& cell, lxw_format* text_format) {
        constexpr lxw_row_t rows_measured = 500;
        const std::string& text = cell.text.value();
        if (row_ < rows_measured)
            widths_.at(column) = std::max(widths_.at(column), display_width(utf8_prefix(text, 150)));
        const auto time = cell.kind == CsvCell::Kind::Time ? parse_iso(text) : std::nullopt;
        if (const auto day = time ? serial_day(time->wall) : std::nullopt)
            return check(worksheet_write_number(sheet_, row_, column, *day, time->has_time ? time_ : date_));
        if (const auto number = cell.kind == CsvCell::Kind::Number ? exact_number(text) : std::nullopt)
            return check(worksheet_write_number(sheet_, row_, column, *number,
                                                parse_number<std::int64_t>(text) ? whole_ : nullptr));
        // The library takes a text in <r> and </r> for its own markup.
        std::string plain = sheet_text(text);
        if (plain.starts_with("<r>")) plain.insert(0, " ");
        check(worksheet_write_string(sheet_, row_, column, plain.c_str(), text_format));
    }

    std::string path_;
    std::string unfinished_;  ///< takes the place of an earlier workbook only when it is whole
    std::string folder_;
    std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> book_{nullptr, lxw_workbook_free};
    lxw_format* header_ = nullptr;
    lxw_format* date_ = nullptr;
    lxw_format* time_ = nullptr;
    lxw_format* whole_ = nullptr;

    lxw_worksheet* sheet_ = nullptr;
    std::string name_;
    std::vector<std::string> headings_;
    std::vector<std::size_t> widths_;
    int part_ = 0;
    lxw_row_t row_ = 0;
};

Workbook::Workbook(const std::string& path) : writer_(std::make_unique<Writer>(path)) {}
Workbook::~Workbook() = default;

void Workbook::add_sheet(const std::string& name, std::vector<std::string> headings) {
    writer_->add_sheet(name, std::move(headings));
}

void Workbook::add_row(std::span<const CsvCell> cells) {
    writer_->add_row(cells);
}

void Workbook::close() {
    writer_->close();
}

}  // namespace gmsync
