#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gmsync::mysql::binlog {

/// Transactions of one origin, by their numbers. MariaDB names only the last, and that stands for all from 0.
template <typename Text>
struct BasicGtidRange {
    Text origin;  ///< MySQL's server UUID, or MariaDB's `domain-server`
    Text tag;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
};
using GtidRange = BasicGtidRange<std::string>;

/// A set of MySQL's global transaction ids, or the state of MariaDB's binlog.
class GtidSet {
public:
    /// As either server prints it; none if it is neither.
    static std::optional<GtidSet> parse(std::string_view text);
    /// As MySQL's Previous_gtids event holds it.
    static GtidSet from_mysql_event(std::string_view body);
    /// As MariaDB's Gtid_list event holds it.
    static GtidSet from_mariadb_event(std::string_view body);

    /// In MariaDB it becomes the latest of its domain.
    void add(GtidRange range);
    [[nodiscard]] bool contains(const GtidRange& range) const;
    [[nodiscard]] const std::vector<GtidRange>& ranges() const { return ranges_; }

    [[nodiscard]] std::string text() const;
    /// As MySQL's dump command takes it.
    [[nodiscard]] std::string encoded() const;
    /// The latest of each of MariaDB's domains, which is where a replica asks to go on.
    [[nodiscard]] GtidSet latest_by_domain() const;

private:
    std::vector<GtidRange> ranges_;  ///< MySQL's sorted and apart; MariaDB's with the latest last
};

/// For two results of GtidSet::text(), at less cost than parsing them into sets.
bool includes_gtids(std::string_view all, std::string_view part);

/// What an event that opens a transaction says of it.
struct GtidEvent {
    std::optional<GtidRange> id;     ///< none if it is anonymous
    std::uint64_t microseconds = 0;  ///< of its commit, since 1970; 0 if the event does not say
    bool implies_begin = false;
};
GtidEvent read_mysql_gtid(std::string_view body);
GtidEvent read_tagged_gtid(std::string_view body);
GtidEvent read_mariadb_gtid(std::string_view body, std::uint32_t server_id);

}  // namespace gmsync::mysql::binlog
