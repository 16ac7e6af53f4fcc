#pragma once

#include <map>
#include <string>
#include <string_view>

namespace gmsync {

/// What `_gm_raw` holds: the canonical values that their columns could not, by those columns' names.
using RawValues = std::map<std::string, std::string>;

/// Each is a JSON string, or `{"hex": "…"}` where not every database could read it back from one.
std::string format_raw(const RawValues& values);
/// What is not of that form is passed over.
RawValues parse_raw(std::string_view text);

}  // namespace gmsync
