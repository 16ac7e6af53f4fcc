#include "packaging/describe/catalog_texts.hpp"

#include "app/help_text.hpp"
#include "messages/labels.hpp"
#include "model/text.hpp"
#include "packaging/describe/outline.hpp"

namespace gmsync {
namespace {

/// gettext reads the escapes that JSON writes for plain text.
std::string catalog_entry(std::string_view english) {
    return "msgid " + json_quote(english) + "\nmsgstr \"\"\n\n";
}

template <typename Enum>
std::string label_entries(Enum tag) {
    std::string entries;
    for (const char* name : names(tag)) entries += "msgctxt " + json_quote(label_context) + "\n" + catalog_entry(name);
    return entries;
}

}  // namespace

std::string catalog_texts(const Command& root) {
    std::string entries = std::apply([](auto... tags) { return (label_entries(tags) + ...); }, LabelledEnums());
    for (const CommandPath& path : outline(root)) {
        entries += catalog_entry(path.command->summary);
        for (const Option& option : path.command->options) entries += catalog_entry(option.help);
        reword_examples(path.command->examples, [&](std::string_view english) {
            entries += catalog_entry(english);
            return std::string(english);
        });
    }
    return entries;
}

}  // namespace gmsync
