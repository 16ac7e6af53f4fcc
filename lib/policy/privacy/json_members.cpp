#include "policy/privacy/json_members.hpp"

#include <nlohmann/json.hpp>

#include "model/text.hpp"
#include "policy/masking.hpp"

namespace gmsync {
namespace {

constexpr int most_nesting = 200;
constexpr std::string_view json_blanks = " \t\r\n";

bool begins_container(std::string_view text) {
    const std::size_t start = text.find_first_not_of(json_blanks);
    return start != std::string_view::npos && (text[start] == '{' || text[start] == '[');
}

/// Each of its steps returns false if the text is not JSON.
class MemberScan {
public:
    MemberScan(std::string_view text, MemberRewriter& rewriter, std::string& path, int depth)
        : text_(text), rewriter_(rewriter), path_(path), depth_(depth) {}

    std::optional<std::string> run() {
        if (!begins_container(text_) || !container("", Asking::Yes) || skip_blanks() != text_.size())
            return std::nullopt;
        return std::move(out_.append(text_.substr(copied_)));
    }

private:
    enum class Asking { No, Yes };

    std::size_t skip_blanks() { return at_ = std::min(text_.find_first_not_of(json_blanks, at_), text_.size()); }
    bool take(char mark) {
        const bool is_next = skip_blanks() < text_.size() && text_[at_] == mark;
        at_ += is_next ? 1 : 0;
        return is_next;
    }

    /// The result points into the text or `scratch`.
    std::optional<std::string_view> string(std::string& scratch) {
        if (!take('"')) return std::nullopt;
        const std::size_t start = at_;
        bool has_escapes = false;
        for (; at_ < text_.size() && text_[at_] != '"'; ++at_) {
            has_escapes = has_escapes || text_[at_] == '\\';
            at_ += text_[at_] == '\\' ? 1 : 0;
        }
        if (at_++ >= text_.size()) return std::nullopt;
        if (!has_escapes) return text_.substr(start, at_ - 1 - start);
        const auto decoded = nlohmann::json::parse(text_.substr(start - 1, at_ + 1 - start), nullptr, false);
        if (!decoded.is_string()) return std::nullopt;
        return scratch = decoded.get<std::string>();
    }

    bool container(std::string_view name, Asking asking) {
        const bool is_object = take('{');
        if ((!is_object && !take('[')) || ++depth_ > most_nesting) return false;
        for (bool is_first = true; !take(is_object ? '}' : ']'); is_first = false) {
            if ((!is_first && !take(',')) || !(is_object ? member(asking) : value(name, asking))) return false;
        }
        --depth_;
        return true;
    }

    bool member(Asking asking) {
        std::string scratch;
        const auto name = string(scratch);
        if (!name || !take(':')) return false;
        const std::size_t outer = path_.size();
        path_.append(outer == 0 ? "" : ".").append(*name);
        const bool is_json = value(*name, asking);
        path_.resize(outer);
        return is_json;
    }

    bool value(std::string_view name, Asking asking) {
        const std::size_t start = skip_blanks();
        const auto takes = [&](bool is_scalar) {
            return asking == Asking::Yes && rewriter_.takes({name, path_, is_scalar});
        };
        if (start == text_.size()) return false;
        if (begins_container(text_.substr(start))) {
            if (!takes(false)) return container(name, asking);
            return container(name, Asking::No) && replace(start, rewriter_.rewrite(text_.substr(start, at_ - start)));
        }
        if (text_[start] != '"') {
            at_ = std::min(text_.find_first_of(",]} \t\r\n", at_), text_.size());
            const std::string_view word = text_.substr(start, at_ - start);
            const bool is_number = !word.empty() && word.find_first_not_of("+-.0123456789eE") == std::string_view::npos;
            if (!is_number && word != "true" && word != "false") return word == "null";
            return !takes(true) || replace(start, rewriter_.rewrite(word));
        }
        std::string scratch;
        const auto content = string(scratch);
        if (!content) return false;
        const bool may_be_json = begins_container(*content);
        if (takes(!may_be_json)) return replace(start, rewriter_.rewrite(*content));
        return !may_be_json || asking == Asking::No || replace(start, rewritten_within(*content));
    }

    std::optional<std::string> rewritten_within(std::string_view content) {
        std::optional<std::string> inner = MemberScan(content, rewriter_, path_, depth_ + 1).run();
        // An object that was cut short may hold any member, whereas `[INFO] done` is just text.
        if (!inner && content.find("\":") != std::string_view::npos) return std::string(Masker::mask_text);
        return inner == content ? std::nullopt : inner;
    }

    bool replace(std::size_t start, const std::optional<std::string>& text) {
        if (!text) return true;
        out_.append(text_.substr(copied_, start - copied_)).append(json_quote(*text));
        copied_ = at_;
        return true;
    }

    std::string_view text_;
    MemberRewriter& rewriter_;
    std::string& path_;
    int depth_;
    std::size_t at_ = 0;
    std::size_t copied_ = 0;  ///< `out_` stands for the text up to here
    std::string out_;
};

}  // namespace

std::optional<std::string> rewrite_members(std::string_view text, MemberRewriter& rewriter) {
    std::string path;
    return MemberScan(text, rewriter, path, 0).run();
}

}  // namespace gmsync
