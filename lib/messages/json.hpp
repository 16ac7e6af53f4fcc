#pragma once

#include "model/message.hpp"

// These come from reading the JSON of a config file or descriptor.
namespace gmsync::msg {

GMSYNC_MESSAGE(json_error_at, "{}: line {}, column {}: {}");
GMSYNC_MESSAGE(json_comment_not_closed, "this comment never ends; close it with */");
GMSYNC_MESSAGE(json_not_utf8, "the file's encoding is not UTF-8 (GBK, perhaps); save it as UTF-8");
GMSYNC_MESSAGE(json_full_width, "full-width or curly punctuation; type an ASCII {} instead");
GMSYNC_MESSAGE(json_unquoted_text, "not valid JSON: text must be in double quotes, and a comment must begin with //");
GMSYNC_MESSAGE(json_nul_byte, "a NUL byte: the file is in UTF-16, or is not text; save it as UTF-8");
GMSYNC_MESSAGE(json_too_deep, "nested {} levels deep; check that it is the right file");
GMSYNC_MESSAGE(json_not_an_object, "{}: expected one JSON object, as in {{\"key\": \"value\"}}");
GMSYNC_MESSAGE(json_file_empty, "{} is empty; write {{}} to set nothing");
GMSYNC_MESSAGE(json_invalid, "not valid JSON: {}");
GMSYNC_MESSAGE(json_double_the_backslash, "write a backslash as \\\\");
GMSYNC_MESSAGE(json_control_character, "a closing quote is missing, or the text holds a tab or a line break");
GMSYNC_MESSAGE(json_quote_not_closed, "a closing quote is missing");
GMSYNC_MESSAGE(json_bare_word, "keys and text need double quotes; true, false and null are in lower case");
GMSYNC_MESSAGE(json_ends_early, "the file ends too early; look for a missing }} or ]");
GMSYNC_MESSAGE(json_goes_on, "there is more after the closing }}");
GMSYNC_MESSAGE(json_bad_number, "keys and text need double quotes, and numbers are plain digits");
GMSYNC_MESSAGE(json_check_punctuation, "look for a missing or extra comma, colon or quote just before here");
GMSYNC_MESSAGE(key_takes_boolean, "{} must be true or false, without quotes");
GMSYNC_MESSAGE(key_takes_number, "{} must be a whole number, without quotes");
GMSYNC_MESSAGE(key_takes_duration, "{} must be a duration in double quotes, such as \"10m\" or \"24h\"");
GMSYNC_MESSAGE(key_takes_text, "{} must be text in double quotes");
GMSYNC_MESSAGE(key_takes_text_or_null, "{} must be text in double quotes, or null");
GMSYNC_MESSAGE(key_takes_names, "{} must be a list of names, such as [\"a\", \"b\"]");
GMSYNC_MESSAGE(key_takes_choice, "{} must be one of {}, in double quotes");
GMSYNC_MESSAGE(key_set_twice, "{}: key '{}' is set twice; merge the two, or remove one");
GMSYNC_MESSAGE(key_in_file, "{}: key '{}'");
GMSYNC_MESSAGE(key_takes_object, "{} must be an object, such as {}");
GMSYNC_MESSAGE(key_takes_values, "{} must be a list of texts or whole numbers, such as [\"east\", \"west\"]");
GMSYNC_MESSAGE(key_unknown, "{}: unknown key {}; {}");
GMSYNC_MESSAGE(key_holds_nul, "{} holds a NUL character; remove it");
GMSYNC_MESSAGE(key_negative, "{} must be 0 or more");
GMSYNC_MESSAGE(key_empty, "{} is empty; give it a value, or write null for none");
GMSYNC_MESSAGE(key_holds_empty_name, "{} holds an empty name; remove it");
GMSYNC_MESSAGE(key_not_a_choice, "{}: {} is not one of {}; {}");

}  // namespace gmsync::msg
