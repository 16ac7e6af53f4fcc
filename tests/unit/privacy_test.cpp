#include <catch2/catch.hpp>

#include "config/descriptors/descriptor_text.hpp"
#include "config_fixture.hpp"
#include "policy/masking.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/privacy/sensitive_values.hpp"
#include "policy/privacy/value_masks.hpp"
#include "policy/renaming.hpp"

namespace gmsync::config_test {
namespace {

std::string masked_with(const ColumnMasks& masks, std::string_view value) {
    return ColumnMasker(masks, {"Jefe"}, "c").mask(value);
}

TEST_CASE("an erasure masks values that hold, overlap or adjoin each other, and leaves no part of them") {
    const Masker masker(std::vector<std::string>{"li@example.com", "Wang.li@example.com", "example.com.cn", "id***42"});
    const auto masked = [&](std::string text) {
        masker.mask(text);
        return text;
    };
    CHECK(masked("to WANG.LI@example.com, li@example.com") == "to ***, ***");
    CHECK(masked("li@example.com.cn!") == "***!");
    CHECK(masked("li@example.comli@example.com") == "******");
    CHECK(masked("idli@example.com42") == "***");
    CHECK(masked("li@example.org") == "li@example.org");
}

TEST_CASE("a hash is HMAC-SHA-256, as in test case 2 of RFC 4231") {
    ColumnMasker masker({{"", Mask::Hash}}, {"Jefe"}, "c");
    for (int i = 0; i < 2; ++i)
        CHECK(masker.mask("what do ya want for nothing?") ==
              "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

TEST_CASE("a partial mask leaves a hint, and the same one if it is applied again") {
    const auto [value, hint] = GENERATE(table<std::string, std::string>({{"13800138000", "138****8000"},
                                                                         {"zhang@example.com", "z***@example.com"},
                                                                         {"张三", "张*"},
                                                                         {"欧阳修之", "欧*"},
                                                                         {"张", "*"},
                                                                         {"", ""},
                                                                         {"62285678", "62****78"},
                                                                         {"11010519491231002X", "110****002X"},
                                                                         {"pass@word 1", "pas****rd 1"},
                                                                         {"\xff\xfe", "***"}}));
    CHECK(masked_with({{"", Mask::Partial}}, value) == hint);
    CHECK(masked_with({{"", Mask::Partial}}, hint) == hint);
}

TEST_CASE("members are masked at any depth, and every other byte stays") {
    const ColumnMasks masks{{"*password*", Mask::Redact}, {"owner.tel", Mask::Partial}};
    const auto [value, wanted] = GENERATE(table<std::string, std::string>(
        {{R"({ "n":1.50 ,"PassWord" : "x", "a":[{"db_password":{"b":[1]}}], "password2":null})",
          R"({ "n":1.50 ,"PassWord" : "***", "a":[{"db_password":"***"}], "password2":null})"},
         {R"({"pass\u0077ord":12,"password":true})", R"({"pass\u0077ord":"***","password":"***"})"},
         {R"({"inner":"{\"password\":\"x\"}","log":"[INFO] ok"})",
          R"({"inner":"{\"password\":\"***\"}","log":"[INFO] ok"})"},
         {R"({"inner":"{\"password\":\"cut sho"})", R"({"inner":"***"})"},
         {R"({"tel":13800138000,"x":{"owner":{"tel":13800138000}}})",
          R"({"tel":13800138000,"x":{"owner":{"tel":"138****8000"}}})"},
         {R"({"password":"x")", "***"},
         {R"({"a":1} password=x)", "***"},
         {R"({'password':'x'})", "***"},
         {"password=x", "***"},
         {R"("secret")", "***"},
         {R"({"a":"\)", "***"},
         {std::string(100'000, '['), "***"},
         {"", ""},
         {"[]", "[]"}}));
    CHECK(masked_with(masks, value) == wanted);
}

TEST_CASE("no damage to a JSON text lets its masked member through") {
    check_property([] {
        std::string text = R"({"a":[1,{"b":"c"}],"d":{"password":"SECRET"},"e":null})";
        const std::size_t member = text.find(R"("password")");
        const std::size_t at =
            *rc::gen::suchThat(rc::gen::inRange<std::size_t>(0, text.size()),
                               [&](std::size_t place) { return place <= member || place >= member + 9; });
        text.replace(at, *rc::gen::inRange(0, 2),
                     *rc::gen::element<std::string>("", "\"", "\\", "{", "}", "[", "]", ",", ":"));
        RC_ASSERT(masked_with({{"*password*", Mask::Redact}}, text).find("SECRET") == std::string::npos);
    });
}

TEST_CASE("a table's file overrides the defaults, a whole name a wildcard, and lists add up") {
    const TableSpec defaults = parse_descriptor(
        {R"({"mask": {"*phone*": "hash", "*mail*": "hash"}, "exclude": ["a"], "only": {"dom": 1}})", "d"}, {},
        Layer::Defaults);
    const TableSpec spec = parse_descriptor(
        {R"({"mask": {"phone": "partial", "ph*": "redact"}, "exclude": ["b"], "keep": ["mail_sent"], "only": {"DOM": [2, "x"]}})",
         "t.json"},
        defaults);
    const auto mask = [&](const char* column) { return masks_of(spec, column, {}); };
    CHECK(mask("Phone") == ColumnMasks{{"", Mask::Partial}});
    CHECK(mask("phone2") == ColumnMasks{{"", Mask::Redact}});
    CHECK(mask("telephone") == ColumnMasks{{"", Mask::Hash}});
    CHECK(mask("mail_sent").empty());
    CHECK(spec.exclude == std::vector<std::string>{"a", "b"});
    CHECK(spec.only == std::vector<RowCondition>{{"DOM", {"2", "x"}}});
    CHECK(parse_descriptor({format_descriptor(spec), "t.json"}, {}).only == spec.only);
}

TEST_CASE("a policy that would not do what it seems to is refused") {
    const auto [text, cause] =
        GENERATE(table<std::string, std::string>({{R"({"mask": ["phone"]})", "must be an object"},
                                                  {R"({"mask": {"phone": "hsah"}})", "the nearest is 'hash'"},
                                                  {R"({"mask": {"phone": "hash", "PHONE": "redact"}})", "twice"},
                                                  {R"({"mask": {"config。password": "hash"}})", "full-width"},
                                                  {R"({"mask": {"*.password": "redact"}})", "name the columns"},
                                                  {R"({"mask": {"config.": "redact"}})", "one side of its dot"},
                                                  {R"({"only": {"dom": []}})", "a list of texts"},
                                                  {R"({"only": {"dom": [null]}})", "a list of texts"},
                                                  {R"({"only": {"dom": [[[[[1]]]]]}})", "a list of texts"},
                                                  {R"({"columns": [1]})", "a list of names"}}));
    const JsonSource source{text, "t.json"};
    CHECK_THAT(refusal([&] { parse_descriptor(source, {}); }), Catch::Contains("t.json: ") && Catch::Contains(cause));
}

TEST_CASE("names and values that look sensitive are told from those that only sound so") {
    for (const char* name : {"password", "userPwd", "PASSWORD_HASH", "salt", "api_secret", "access_token", "mobile",
                             "phone2", "e_mail", "id_card_no", "手机号"}) {
        CAPTURE(name);
        CHECK(sensitivity_of_name(name));
    }
    for (const char* name : {"tokens_used", "password_updated_at", "has_phone", "email_template", "hotel", "card_id",
                             "secretary", "automobile", "microphone"}) {
        CAPTURE(name);
        CHECK_FALSE(sensitivity_of_name(name));
    }
    for (const char* value :
         {"13800138000", "+86 138-0013-8000", "请拨13800138000。", "a@example.com", "11010519491231002X",
          "4111 1111 1111 1111", "jdbc:mysql://h/db?password=x", "redis://:pw@h"}) {
        CAPTURE(value);
        CHECK(sensitivity_of_value(value));
    }
    for (const char* value : {"1798618135747", "a13800138000f", "110105194912310021", "4111111111111112", "logo@2x.png",
                              "https://h:80/a@b", "password=***", "2026-03-01"}) {
        CAPTURE(value);
        CHECK_FALSE(sensitivity_of_value(value));
    }
}

TEST_CASE("a scratch table is known by its name and its original") {
    const auto is_table = [](const std::string& name) { return name == "user"; };
    for (const char* name :
         {"_user_gho", "_user_ghc", "_user_del", "_user_20260301120000_del", "__user_new", "_user_old"})
        CHECK(is_scratch_table(name, is_table));
    for (const char* name : {"user_old", "_other_old", "_new", "____", ""})
        CHECK_FALSE(is_scratch_table(name, is_table));
}

}  // namespace
}  // namespace gmsync::config_test
