// These read the values and names in a source, which can be anything.
#include <nlohmann/json.hpp>

#include "fuzz.hpp"
#include "model/text.hpp"
#include "policy/name_words.hpp"
#include "policy/privacy/sensitive_values.hpp"
#include "policy/privacy/value_masks.hpp"
#include "report/format/terminal_text.hpp"
#include "report/format/value_diff.hpp"

using namespace gmsync;

namespace {

bool shows_a_secret(const nlohmann::json& value) {
    if (!value.is_structured()) return false;
    if (value.contains("secret") && !value["secret"].is_null() && value["secret"] != "***") return true;
    return std::any_of(value.begin(), value.end(), shows_a_secret);
}

}  // namespace

/// A parser that builds a tree is the judge of ours, which does not.
FUZZ_TARGET(json_members) {
    ColumnMasker masker({{"secret", Mask::Redact}, {"a.*", Mask::Partial}}, {}, "config");
    const std::string masked = masker.mask(input);
    const bool is_json = nlohmann::json::accept(input) && input.find('\0') == std::string_view::npos;
    if (!is_json || masked == "***") return;
    require(nlohmann::json::accept(masked));
    require(!shows_a_secret(nlohmann::json::parse(ColumnMasker({{"secret", Mask::Redact}}, {}, "config").mask(input))));
}

FUZZ_TARGET(cell) {
    ColumnMasker masker({{"", Mask::Partial}}, {}, "phone");
    const std::string hint = masker.mask(input);
    require(is_utf8(hint) && masker.mask(hint) == hint);
    sensitivity_of_value(input);
    sensitivity_of_name(input);
    names_update_time(input, "posts");
    require(words_of(input).size() <= input.size());

    const std::string shown = printable(input);
    require(is_utf8(shown) && shown.find_first_of("\x1b\r\n") == std::string::npos);
    require(display_width(shortened(shown, 10)) <= 10);
    const std::string before(take_line(input));
    if (before != input) require(!excerpts(before, std::string(input)).empty());
}
