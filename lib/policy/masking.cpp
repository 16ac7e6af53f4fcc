#include "policy/masking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "messages/archive.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace gmsync {
namespace {

/// No value may be shorter, in bytes.
constexpr std::size_t shortest_value = 6;

/// Spells a value as JSON that was written in ASCII has it.
std::string json_escaped(std::string_view value) {
    std::string escaped;
    for (const std::uint32_t c : code_points(value)) {
        if (c > 0xFFFF) {
            escaped += fmt::format("\\u{:04x}\\u{:04x}", 0xD7C0 + (c >> 10), 0xDC00 + (c & 0x3FF));
        } else if (c > 0x7F) {
            escaped += fmt::format("\\u{:04x}", c);
        } else {
            escaped.append(c == '"' || c == '\\' ? "\\" : "").push_back(static_cast<char>(c));
        }
    }
    return escaped;
}

void require_distinctive(const std::string& value, std::size_t line) {
    if (!is_utf8(value)) throw Error(Fault::Usage, msg::value_not_utf8(line));
    const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
    if (value.size() >= shortest_value + (is_number ? 1 : 0) && code_points(value).size() >= 3) return;
    throw Error(Fault::Usage, msg::value_too_short(line));
}

}  // namespace

Masker::Masker(std::span<const std::string> values) {
    if (values.empty()) throw Error(Fault::Usage, msg::value_file_empty());
    for (std::size_t i = 0; i < values.size(); ++i) {
        require_distinctive(values[i], i + 1);
        for (const std::string& spelling : {values[i], json_escaped(values[i])}) {
            const std::string& lowered = *spellings_.insert(in_lower_ascii(spelling)).first;
            lengths_by_start_[std::string_view(lowered).substr(0, shortest_value)].insert(lowered.size());
        }
    }
}

std::vector<Masker::Match> Masker::matches_in(const std::string& text) const {
    const std::string lowered = in_lower_ascii(text);
    std::vector<Match> matches;
    for (std::size_t start = 0; start + shortest_value <= lowered.size(); ++start) {
        const auto lengths = lengths_by_start_.find(std::string_view(lowered).substr(start, shortest_value));
        if (lengths == lengths_by_start_.end()) continue;
        for (const std::size_t length : lengths->second) {
            if (start + length <= lowered.size() && spellings_.contains(lowered.substr(start, length)))
                matches.push_back({start, start + length});
        }
    }
    return matches;
}

bool Masker::is_in(ColumnType type, const std::optional<std::string>& value) const {
    if (!value) return false;
    const std::vector<Match> matches = matches_in(*value);
    if (matches.empty() || type.is_string() || !parse_number<double>(*value)) return !matches.empty();
    // A country code may precede a phone number, but digits in the middle of a number are chance.
    return std::ranges::count(matches, value->size(), &Match::end) > 0;
}

bool Masker::mask(std::string& text) const {
    const std::size_t size = text.size();
    // A mask and its neighbours may spell another value, so the search goes on until it finds none.
    for (auto matches = matches_in(text); !matches.empty(); matches = matches_in(text)) {
        std::string masked;
        std::size_t done = 0;
        // Values that overlap share a mask, since masking one alone would leave the rest of the other.
        for (const Match match : matches) {
            if (match.start >= done) masked.append(text, done, match.start - done).append(mask_text);
            done = std::max(done, match.end);
        }
        text = masked.append(text, done);
    }
    return text.size() != size;
}

bool Masker::mask(Values& values, const Layout& layout, std::span<const ColumnId> columns) const {
    bool changed = false;
    for (const ColumnId id : columns) {
        const ColumnType type = layout.columns[id].type;
        if (id >= values.size() || !is_in(type, values[id])) continue;
        changed = true;
        if (type.is_string()) {
            mask(*values[id]);
        } else {
            values[id].reset();
        }
    }
    return changed;
}

ErasureScope::ErasureScope(const TableState& state)
    : is_dropped_(state.topic.table_dropped),
      zipper_follows_source_(state.layout.zipper == ZipperState::On && !is_dropped_),
      is_zipper_paused_(state.layout.zipper == ZipperState::Paused),
      all_(state.layout.all_columns()) {
    std::ranges::set_difference(all_, state.layout.live_columns(), std::back_inserter(unread_));
}

void ErasureScope::note_in_source(const StoredRow& row) {
    if (is_zipper_paused_) seq_of_rows_in_source_[row.id] = row.seq;
}

std::span<const ColumnId> ErasureScope::columns_of(const StoredRow& row) const {
    return is_in_source(row) ? unread_ : all_;
}

std::span<const ColumnId> ErasureScope::columns_of(const Version& version) const {
    const auto row = seq_of_rows_in_source_.find(version.row);
    const bool is_as_its_row = row != seq_of_rows_in_source_.end() && row->second <= version.seq;
    return version.is_open() && (zipper_follows_source_ || is_as_its_row) ? unread_ : all_;
}

}  // namespace gmsync
