#include "policy/seal.hpp"

#include <xxhash.h>

namespace gmsync {
namespace {

template <typename Number>
void append(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

std::uint64_t seal(std::initializer_list<std::int64_t> numbers, std::string bytes, const Values& values) {
    for (const std::int64_t number : numbers) append(bytes, number);
    for (std::uint32_t id = 0; id < values.size(); ++id) {
        if (!values[id]) continue;
        append(bytes, id);
        append(bytes, static_cast<std::uint32_t>(values[id]->size()));
        bytes += *values[id];
    }
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace

std::uint64_t seal_of(const GoneRow& row) {
    return seal({row.id, row.gone_at.time_since_epoch().count()}, row.reason, row.values);
}

std::uint64_t seal_of(const Version& version) {
    return seal({version.id, version.row, version.start.time_since_epoch().count(),
                 version.end.time_since_epoch().count(), version.day.time_since_epoch().count()},
                "", version.values);
}

}  // namespace gmsync
