#include "report/progress_line.hpp"

#include <fmt/core.h>

#include <cmath>

#include "model/text.hpp"
#include "report/terminal_text.hpp"

namespace gmsync {

std::string progress_line(const Progress& progress, Duration elapsed, std::size_t width) {
    constexpr std::int64_t bar_width = 12;
    std::string line = fmt::format("{} {}", shortened(printable(progress.table), 24), progress.activity);
    if (progress.rows == 0 || elapsed <= Duration(0)) return shortened(line + "…", width);

    const double rate = static_cast<double>(progress.rows) / std::chrono::duration<double>(elapsed).count();
    // The expected count is an estimate, and of no use once it has been passed.
    const bool on_course = progress.rows <= progress.expected_rows;
    if (on_course) {
        const std::int64_t filled = progress.rows * bar_width / progress.expected_rows;
        line += fmt::format(" [{:<{}}] {}%", std::string(filled, '#'), bar_width,
                            progress.rows * 100 / progress.expected_rows);
    }
    line += fmt::format(" {}, {}/s", count_of(progress.rows, "row"), with_commas(std::llround(rate)));
    if (on_course) {
        const auto left = std::llround(static_cast<double>(progress.expected_rows - progress.rows) / rate);
        line += fmt::format(", {}:{:02} left", left / 60, left % 60);
    }
    return shortened(line, width);
}

}  // namespace gmsync
