#include "db/declared_type.hpp"

#include "model/text.hpp"

namespace gmsync {

std::string_view base_name(std::string_view declared) {
    return declared.substr(0, declared.find_first_of("( "));
}

std::optional<int> type_argument(std::string_view declared, std::size_t place) {
    const std::size_t open = declared.find('(');
    if (open == std::string_view::npos) return std::nullopt;
    const std::string inner(declared.substr(open + 1, declared.find(')', open) - open - 1));
    const std::vector<std::string> arguments = split(replace_all(inner, " ", ""), ',');
    return place < arguments.size() ? parse_number<int>(arguments[place]) : std::nullopt;
}

}  // namespace gmsync
