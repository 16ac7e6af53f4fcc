#include "sources/mysql/binlog/position.hpp"

#include <array>

#include "model/text.hpp"

namespace gmsync::mysql::binlog {
namespace {

struct PositionView {
    std::string_view file;
    std::uint32_t created;
    std::uint64_t offset;
    std::string_view server;
    std::optional<std::string_view> gtids;
};

std::optional<PositionView> view_position(std::string_view text) {
    std::array<std::string_view, 3> parts;
    for (std::string_view& part : parts) {
        const std::size_t slash = text.find('/');
        if (slash == std::string_view::npos) return std::nullopt;
        part = text.substr(0, slash);
        text.remove_prefix(slash + 1);
    }
    const auto created = parse_number<std::uint32_t>(parts[1]);
    const auto offset = parse_number<std::uint64_t>(parts[2]);
    if (!created || !offset) return std::nullopt;
    const std::size_t slash = text.find('/');
    PositionView view{parts[0], *created, *offset, text.substr(0, slash), std::nullopt};
    if (slash != std::string_view::npos) view.gtids = text.substr(slash + 1);
    return view;
}

}  // namespace

LogPosition format_position(const FilePlace& place, std::string_view server, const std::optional<GtidSet>& gtids) {
    LogPosition text = place.file;
    text.append("/").append(std::to_string(place.created)).append("/").append(std::to_string(place.offset));
    text.append("/").append(server);
    if (gtids) text.append("/").append(gtids->text());
    return text;
}

std::optional<Position> parse_position(std::string_view text) {
    const auto view = view_position(text);
    if (!view) return std::nullopt;
    Position position{{std::string(view->file), view->created, view->offset}, std::string(view->server), std::nullopt};
    if (view->gtids && !(position.gtids = GtidSet::parse(*view->gtids))) return std::nullopt;
    return position;
}

bool position_covers(std::string_view position, std::string_view other) {
    const auto mine = view_position(position);
    const auto theirs = view_position(other);
    if (!mine || !theirs) return false;
    const bool by_gtids = mine->gtids && theirs->gtids;
    if (mine->server != theirs->server) {
        return by_gtids && !theirs->gtids->empty() && includes_gtids(*mine->gtids, *theirs->gtids);
    }
    const auto ahead = files_between(theirs->file, mine->file);
    if (!ahead || (*ahead == 0 && mine->created != theirs->created)) return false;
    if (!by_gtids) return *ahead > 0 || (*ahead == 0 && mine->offset >= theirs->offset);
    // Within one log, an earlier file cannot have seen more transactions than a later one.
    return includes_gtids(*mine->gtids, *theirs->gtids) &&
           (*ahead >= 0 || includes_gtids(*theirs->gtids, *mine->gtids));
}

std::optional<std::int64_t> files_between(std::string_view from, std::string_view to) {
    if (from == to) return 0;
    const std::size_t stem = from.rfind('.') + 1;
    if (from.substr(0, stem) != to.substr(0, stem)) return std::nullopt;
    const auto first = parse_number<std::uint32_t>(from.substr(stem));
    const auto second = parse_number<std::uint32_t>(to.substr(stem));
    if (!first || !second) return std::nullopt;
    return std::int64_t{*second} - *first;
}

}  // namespace gmsync::mysql::binlog
