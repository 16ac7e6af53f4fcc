#pragma once

#include "model/run_result.hpp"
#include "model/table_record.hpp"
#include "report/format/json.hpp"

// Several commands report these fields, and must spell them the same.
namespace gmsync {

/// Gives `1.5 MiB`.
std::string size_words(std::int64_t bytes);
std::optional<std::string> time_text(const std::optional<WallTime>& time);
std::int64_t in_seconds(Duration duration);

/// A built-in description reads `Task runs (任务执行状态)`, of which a Chinese reader needs only the second part.
std::string spoken_description(const std::string& description);

/// Rounds to the millisecond.
Json seconds_json(double seconds);
Json text_or_null(const std::string& text);
Json error_json(const std::optional<Error>& error);
Json warnings_json(const std::vector<Warning>& warnings);
Json gaps_json(const std::vector<Gap>& gaps, const Zone& zone);

}  // namespace gmsync
