#include "messages/translations.hpp"

#include <cstring>
#include <map>

namespace gmsync {
namespace {

/// Indexes a `.mo` file. libintl would read one only from a folder, and only under an installed locale.
class CatalogIndex {
public:
    explicit CatalogIndex(std::string_view file) : file_(file) {
        constexpr std::size_t count_at = 8;
        constexpr std::size_t originals_at = 12;
        constexpr std::size_t translations_at = 16;
        for (std::size_t entry = 0; entry < number_at(count_at); ++entry)
            add(text_in(number_at(originals_at), entry), text_in(number_at(translations_at), entry));
    }

    std::map<std::pair<std::string_view, std::string_view>, std::string_view> translations;
    /// The keys own the codes, since Error::what() needs them to end in a NUL.
    std::map<std::string, MessageText, std::less<>> messages;

private:
    [[nodiscard]] std::size_t number_at(std::size_t offset) const {
        std::uint32_t number = 0;
        std::memcpy(&number, file_.data() + offset, sizeof number);
        return number;
    }

    /// A table holds a length and an offset for each entry.
    [[nodiscard]] std::string_view text_in(std::size_t table, std::size_t entry) const {
        return file_.substr(number_at(table + 8 * entry + 4), number_at(table + 8 * entry));
    }

    /// An original is `[context EOT] singular [NUL plural]`.
    void add(std::string_view original, std::string_view translation) {
        const std::size_t context_end = original.find('\4');
        const std::string_view context = context_end == std::string_view::npos ? "" : original.substr(0, context_end);
        const std::string_view forms = original.substr(context_end + 1);
        const std::string_view singular = forms.substr(0, forms.find('\0'));
        if (singular.empty()) return;
        translations[{context, singular}] = translation;
        if (context.empty()) return;
        auto& [code, text] = *messages.try_emplace(std::string(context)).first;
        text = {code, singular, forms.substr(std::min(forms.size(), singular.size() + 1))};
    }

    std::string_view file_;
};

const CatalogIndex& chinese_catalog() {
    static const CatalogIndex index(compiled_chinese_catalog());
    return index;
}

}  // namespace

std::optional<std::string_view> find_chinese(std::string_view context, std::string_view english) {
    const auto& translations = chinese_catalog().translations;
    const auto found = translations.find({context, english});
    return found == translations.end() ? std::nullopt : std::optional(found->second);
}

const MessageText* find_message_text(std::string_view code) {
    const auto& messages = chinese_catalog().messages;
    const auto found = messages.find(code);
    return found == messages.end() ? nullptr : &found->second;
}

}  // namespace gmsync
