#pragma once

#include <span>

#include "model/version.hpp"

namespace gmsync {

/// Finds and masks a person's values. ASCII letters match in either case, and other characters also as JSON escapes.
class Masker {
public:
    static constexpr std::string_view mask_text = "***";

    /// Throws Fault::Usage, without quoting it, for a value so short that unrelated text would hold it.
    explicit Masker(std::span<const std::string> values);

    [[nodiscard]] bool is_in(ColumnType type, const std::optional<std::string>& value) const;
    // These return whether they changed anything.
    bool mask(std::string& text) const;
    /// A number or a time has no room for a mask, and becomes NULL.
    bool mask(Values& values, const Layout& layout, std::span<const ColumnId> columns) const;

private:
    std::vector<std::string> spellings_;
};

}  // namespace gmsync
