// Profiles, and their files as people save them.
#include "plan/profile.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <oblong/error.hpp>

#include "plan/builtin_profiles.hpp"
#include "plan/plan.hpp"
#include "plan/profile_file.hpp"
#include "support/throws.hpp"

namespace oblong::detail {
namespace {

constexpr Device h100{"NVIDIA H100 PCIe", capability::hopper, 114};

Profile with(const ConstantTable& given) {
  return Profile(overlaid(builtin_profile(h100.name).constants(), given));
}

TEST(Profile, ABuiltInFileHoldsNoConstantThatNoKernelReads) {
  for (const BuiltinProfile& each : builtin_profiles) {
    const ConstantTable read = builtin_profile(each.card).constants();
    for (const auto& [name, value] : parse_profile(each.text))
      EXPECT_EQ(read.count(name) == 1 ? read.at(name) : 0, value) << each.card << ", " << name;
  }
}

TEST(Profile, ACardWithoutItsOwnGetsTheH100s) {
  EXPECT_NE(&builtin_profile("NVIDIA H200 NVL"), &builtin_profile("NVIDIA H100 80GB HBM3"));
  EXPECT_EQ(&builtin_profile("Tesla V100"), &builtin_profile("NVIDIA H100 80GB HBM3"));
}

TEST(Profile, ItsConstantsDecideThePlan) {
  const Request long_k{{256, 256, 12000, 1}, ScalarKind::float32};
  EXPECT_GT(make_plan(long_k, h100)->slices, 1);
  EXPECT_EQ(make_plan(long_k, h100, with({{"split_k.launch", 1e9}}))->slices, 1);
}

TEST(Profile, AnyValuesThatAFileMayHoldGiveAPlanAndRaiseNoFlag) {
  const ConstantTable usual = builtin_profile(h100.name).constants();
  std::feclearexcept(FE_ALL_EXCEPT);
  for (const auto& [name, value] : usual) {
    for (const double extreme : {least_constant, greatest_constant}) {
      const Profile profile = with({{name, extreme}});
      for (const Shape& shape :
           {Shape{9000, 9000, 900000, 1}, {9000000, 9, 9, 1}, {9, 9, 9, 9000}}) {
        for (const ScalarKind scalar : {ScalarKind::float32, ScalarKind::complex64})
          EXPECT_TRUE(make_plan({shape, scalar}, h100, profile)) << name;
      }
    }
  }
  EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
}

TEST(ProfileFile, ReadsWhatItWrote) {
  const ConstantTable constants = builtin_profile(h100.name).constants();
  EXPECT_EQ(parse_profile(format_profile(constants, "a title, with a comma")), constants);
}

TEST(ProfileFile, ReadsAsSpreadsheetsAndEditorsSaveIt) {
  for (const char* text :
       {"constant,value\nthin.tail,0.5", "note,value,constant\n,0.5,thin.tail",
        "\xEF\xBB\xBF\"Constant\",\"VALUE\"\r\n\r\nThin.Tail, 0.5 \r\n,\r\n",
        "My card;\n\nconstant;value\nformat;1\nthin.tail;0,5\n",
        "constant\tvalue\rthin.tail\t5E-1\r", "constant,value,\n# a note\nthin.tail,\"0,5\",\n"}) {
    EXPECT_EQ(parse_profile(text), (ConstantTable{{"thin.tail", 0.5}})) << text;
  }
}

TEST(ProfileFile, BetweenSemicolonsACommaMarksDecimals) {
  EXPECT_EQ(parse_profile("constant;value\ndmma.rate;282,125").at("dmma.rate"), 282.125);
}

TEST(ProfileFile, ABadOneIsRefusedWithItsCause) {
  const std::string header = "constant,value\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "no header"},
      {"m,n,k\n1,2,3\n", "no header"},
      {header, "no constant"},
      {header + "format,2\n", "format 2"},
      {header + "thin.tail\n", "line 2 must hold one name and one number"},
      {header + "thin.tail,0,5\n", "line 2 must hold one name and one number"},
      {header + "thin.tail,fast\n", "\"fast\""},
      {header + "thin.tail,nan\n", "\"nan\""},
      {header + "thin.tail,0\n", "from 1e-6 to 1e9"},
      {header + "split_k.launch,\"5,950\"\n", "thousands"},
      {header + "thin.tail,1\nthin.tail,2\n", "line 3 gives thin.tail a second value"},
      {header + "thin.tale,1\n", "\"thin.tale\", which is no constant"}};
  for (const auto& each : cases)
    EXPECT_TRUE(test::throws<Error>([&] { with(parse_profile(each.first)); }, {each.second}));
  EXPECT_TRUE(test::throws<Error>([] { read_profile("/dev/zero"); }, {"over 1 MiB"}));
  EXPECT_TRUE(test::throws<Error>([] { read_profile("/"); }, {"cannot be read"}));
}

}  // namespace
}  // namespace oblong::detail
