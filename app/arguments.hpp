#pragma once

#include "app/command.hpp"
#include "model/message.hpp"
#include "policy/matches.hpp"
#include "policy/table_choice.hpp"

// These turn the text of options into values. Each function throws Fault::Usage.
namespace gmsync {

/// Takes the values of a flag that may be repeated, or be given a comma list.
std::vector<std::string> split_lists(const std::vector<std::string>& lists, std::string_view flag);

struct SelectionFlags {
    std::vector<std::string> tables;
    std::vector<std::string> kinds;
    bool all = false;

    std::vector<Option> options();
    /// Leaves out --all, for a command that knows only the tables that the warehouse holds.
    std::vector<Option> archived_table_options();
    [[nodiscard]] Selection selection() const;
};

Option rows_per_second_option(std::optional<std::string>& target);
/// Returns 0 for no limit.
std::int64_t rows_per_second(const std::optional<std::string>& text);

/// Makes the --table option of a command that takes exactly one table.
Option table_option(std::optional<std::string>& target);
const std::string& required_table(const std::optional<std::string>& value);

Option match_option(std::vector<std::string>& target);
std::vector<Match> parse_matches(std::span<const std::string> typed);

/// Returns the flag's value. If it is missing, `advice` tells the user what to give.
const std::string& required(const std::optional<std::string>& value, std::string_view flag, const Message& advice);
std::int64_t whole_number(const std::string& text, const MessageArgument& flag, std::int64_t least,
                          std::optional<std::int64_t> most = std::nullopt);
/// Finds where `typed` stands among `words`, in any letter case.
std::size_t word_index(const std::string& typed, std::string_view flag, std::span<const char* const> words);

template <typename Enum>
Enum one_of(const std::string& typed, std::string_view flag) {
    return static_cast<Enum>(word_index(typed, flag, names(Enum{})));
}

std::vector<Option> operator+(std::vector<Option> left, const std::vector<Option>& right);

}  // namespace gmsync
