#include <catch2/catch.hpp>
#include <numeric>

#include "engine/common/partitions.hpp"
#include "engine/common/row_spool.hpp"

namespace gmsync {
namespace {

using Cells = std::vector<std::optional<std::string>>;

TEST_CASE("a partition gives back its own records in order, once, however many of them spilled") {
    Partitions<int> partitions(GENERATE(0, 8, 1000));
    for (int record = 0; record < 14; ++record) partitions.add(record % 2 == 0 ? 0 : 5, record);
    CHECK(partitions.take(5) == std::vector{1, 3, 5, 7, 9, 11, 13});
    CHECK(partitions.take(0) == std::vector{0, 2, 4, 6, 8, 10, 12});
    for (const std::size_t empty : {0, 3, 99}) CHECK(partitions.take(empty).empty());
    CHECK(partitions.size() == 14);
}

TEST_CASE("a long list comes back whole and in order, in pieces") {
    Partitions<int> list(GENERATE(1000, 4092, 1'000'000));
    std::vector<int> records(GENERATE(16'384, 16'385));
    std::iota(records.begin(), records.end(), 0);
    for (const int record : records) list.append(record);

    std::vector<int> joined;
    int pieces = 0;
    list.take_each([&](const std::vector<int>& taken) {
        joined.insert(joined.end(), taken.begin(), taken.end());
        ++pieces;
    });
    CHECK(pieces > 1);
    CHECK((joined == records));
}

/// In batches of one row of two cells. The second is large, and the third would fit where it did not.
const Cells spooled{"a", std::nullopt, std::string(500, 'b'), std::string(1, '\0'), "", "c"};

void fill(RowSpool& spool) {
    for (std::size_t cell = 0; cell < spooled.size(); cell += 2) {
        RowBatch rows(2);
        rows.add(spooled[cell]);
        rows.add(spooled[cell + 1]);
        spool.add(std::move(rows));
    }
}

Cells replayed(RowSpool& spool) {
    Cells cells;
    spool.replay([&](RowBatch&& rows) {
        for (std::size_t column = 0; column < rows.width(); ++column) cells.emplace_back(rows.at(0, column));
    });
    return cells;
}

TEST_CASE("a spool replays its batches in order, from memory, disk or both") {
    RowSpool spool(GENERATE(0, 100, 1000), 1000);
    fill(spool);
    CHECK(spool.is_complete());
    CHECK(replayed(spool) == spooled);
}

TEST_CASE("a spool that outgrew its disk says so, and replays nothing rather than a part") {
    RowSpool spool(GENERATE(0, 100), 100);
    fill(spool);
    CHECK_FALSE(spool.is_complete());
    CHECK(replayed(spool).empty());
}

}  // namespace
}  // namespace gmsync
