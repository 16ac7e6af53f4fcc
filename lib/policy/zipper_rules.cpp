#include "policy/zipper_rules.hpp"

namespace gmsync {

bool is_well_formed(const Version& version) {
    if (!version.state || version.start > version.end) return false;
    if (version.state == VersionState::Expired)
        return version.end < end_of_time && version.day == start_of_day(version.end);
    return version.end == end_of_time && (version.day == end_of_time) == (version.state == VersionState::Active);
}

}  // namespace gmsync
