#include "app/page_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "messages/commands.hpp"

namespace gmsync {

void require_replaceable(const std::string& path, ReportFile kind) {
    std::error_code unreadable;
    char first = 0;
    if (!std::filesystem::is_regular_file(path, unreadable) || !(std::ifstream(path) >> first)) return;
    // A workbook is a zip archive, which begins with `PK`.
    if (first != (kind == ReportFile::Page ? '<' : 'P')) throw Error(Fault::Usage, msg::file_is_no_report(path));
}

void write_page(const Context& context, const std::string& path, const std::string& page) {
    require_replaceable(path, ReportFile::Page);
    std::ofstream file(path, std::ios::binary);
    file << page;
    file.close();
    if (!file) {
        throw Error(Fault::Failed, msg::page_not_written(path, std::generic_category().message(errno)));
    }
    context.note(msg::wrote_file(path));
}

}  // namespace gmsync
