#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "config/json/json_source.hpp"

namespace gmsync {

/// This stands for a value that no setting takes: a fraction, a list of lists, or an object that is nested too deeply.
struct UnusableJson {};

struct JsonMember;
using JsonMembers = std::vector<JsonMember>;

struct JsonList {
    std::vector<std::string> items;
    bool has_numbers = false;  ///< they are whole, and stand in `items` as their digits
    std::vector<JsonMembers> objects;
};

using JsonValue = std::variant<std::nullptr_t, bool, std::int64_t, std::string, JsonList, JsonMembers, UnusableJson>;

struct JsonMember {
    std::string key;
    JsonValue value;
};

/// Returns the members of the text's object in order, with repeated keys kept so that they can be refused. Throws
/// Fault::Usage.
JsonMembers parse_json_object(const JsonSource& source);

}  // namespace gmsync
