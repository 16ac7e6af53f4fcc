#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/enum_names.hpp"
#include "model/message.hpp"

// These types say what a site allows the archive to store.
namespace gmsync {

/// Each mask hides more than the one before it.
enum class Mask { Partial, Hash, Redact };
constexpr auto names(Mask /*tag*/) {
    return std::array{"partial", "hash", "redact"};
}

/// One entry of a descriptor's `mask`.
struct MaskRule {
    std::string pattern;  ///< `COLUMN` or `COLUMN.MEMBER`
    Mask mask = Mask::Redact;

    bool operator==(const MaskRule&) const = default;
};

/// Says how one column is masked: as a whole, or in some members of its JSON.
struct ColumnMask {
    std::string members;  ///< a pattern, or empty for the whole value
    Mask mask = Mask::Redact;

    bool operator==(const ColumnMask&) const = default;
};
/// Holds one mask for the whole value, or several for members. Of those that match a member, the last applies.
using ColumnMasks = std::vector<ColumnMask>;

/// Only this mask keeps different values different, so only it may be on a key.
inline bool is_hashed_whole(const ColumnMasks& masks) {
    return masks == ColumnMasks{{"", Mask::Hash}};
}

/// One entry of a descriptor's `only`.
struct RowCondition {
    std::string column;
    std::vector<std::string> values;
    bool is_required = true;  ///< if not, a table without the column is copied whole

    bool operator==(const RowCondition&) const = default;
};

/// Holds the key of `hash`, or why the file that should hold it cannot be used.
struct MaskKey {
    std::string secret;
    std::optional<Message> problem;
};

/// Says where a descriptor's setting was made. A later layer overrides an earlier one.
enum class Layer { Defaults, BuiltIn, File, Remembered };
constexpr auto names(Layer /*tag*/) {
    return std::array{"defaults", "built-in", "file", "remembered"};
}

/// Holds a part of a descriptor that the warehouse does not record, and that makes no difference between two.
template <typename Value>
struct Unrecorded {
    Value value{};

    bool operator==(const Unrecorded& /*other*/) const { return true; }
};

}  // namespace gmsync
