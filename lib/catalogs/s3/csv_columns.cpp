#include <csv.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>

#include "catalogs/s3/file_columns.hpp"
#include "model/text.hpp"

namespace gmsync::s3 {
namespace {

/// A character that the end of the bytes has cut in two is dropped.
std::optional<std::string> transcoded(std::string bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string text(2 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    const bool is_valid =
        iconv(converter, &from, &unread, &to, &room) != static_cast<std::size_t>(-1) || errno == EINVAL;
    iconv_close(converter);
    text.resize(text.size() - room);
    return is_valid ? std::optional(text) : std::nullopt;
}

/// Excel marks Unicode with a byte order mark, and in China otherwise writes GBK.
std::string in_utf8(std::string_view bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) return repair_utf8(bytes.substr(3));
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        return transcoded(std::string(bytes), "UTF-16").value_or("");
    const std::string_view line = bytes.substr(0, bytes.find_first_of("\r\n"));
    if (is_utf8(line)) return repair_utf8(bytes);
    const auto chinese = transcoded(std::string(line), "GB18030");
    return chinese ? *chinese + repair_utf8(bytes.substr(line.size())) : repair_utf8(bytes);
}

/// Returns nothing if the quotes do not fit this separator, or the record does not end.
std::vector<std::string> first_record(std::string_view text, char separator, unsigned char options,
                                      bool is_whole_file) {
    struct Record {
        std::vector<std::string> fields;
        bool has_ended = false;
    } record;
    const auto end_field = [](void* bytes, std::size_t size, void* target) {
        static_cast<Record*>(target)->fields.emplace_back(size == 0 ? "" : static_cast<const char*>(bytes), size);
    };
    const auto end_record = [](int, void* target) { static_cast<Record*>(target)->has_ended = true; };
    csv_parser parser{};
    csv_init(&parser, options);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
    csv_set_delim(&parser, separator);
    // The parser cannot be stopped, so it is fed no further than the header.
    for (std::size_t i = 0; i < text.size() && !record.has_ended; ++i) {
        if (csv_parse(&parser, &text[i], 1, end_field, end_record, &record) != 1) return {};
    }
    if (!record.has_ended && is_whole_file) csv_fini(&parser, end_field, end_record, &record);
    return record.has_ended ? record.fields : std::vector<std::string>();
}

/// A file without a header begins with someone's data, which must not get into the catalog as names.
bool looks_like_data(const std::string& field) {
    const bool is_number_or_time = field.find_first_of("0123456789") != std::string::npos &&
                                   field.find_first_not_of("0123456789+-.,:/ TZX") == std::string::npos;
    return is_number_or_time || field.find('@', 1) != std::string::npos;
}

}  // namespace

char add_csv_columns(std::string_view start, bool is_whole_file, service::ColumnList& columns) {
    const std::string text = in_utf8(start);
    std::vector<std::string> names;
    char separator = ',';
    for (const int options : {CSV_STRICT | CSV_STRICT_FINI, 0}) {
        for (const char candidate : {',', '\t', ';', '|', '\x01'}) {
            auto fields = first_record(text, candidate, static_cast<unsigned char>(options), is_whole_file);
            if (fields.size() <= names.size()) continue;
            names = std::move(fields);
            separator = candidate;
        }
        if (!names.empty()) break;
    }
    const auto is_binary = [](const std::string& name) { return name.find('\0') != std::string::npos; };
    if (names.empty() || std::ranges::any_of(names, is_binary)) throw service::UnreadableSchema();
    const bool has_header = std::ranges::none_of(names, looks_like_data);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string number = std::to_string(i);
        std::string name = has_header && !names[i].empty() ? names[i] : "_c" + number;
        while (columns.contains(name)) name += "_" + number;
        columns.add({service::nested_name("", name), "string"});
    }
    return separator;
}

}  // namespace gmsync::s3
