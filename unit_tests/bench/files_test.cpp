// Shape files, suites and result files.
#include "io/files.hpp"

#include "cli/suites.hpp"
#include "io/result_file.hpp"
#include "io/shape_file.hpp"
#include "io/utf8.hpp"
#include "support/folder.hpp"
#include "support/throws.hpp"

namespace oblong::bench {
namespace {

using test::holds;
using test::InFolder;

ShapeCells only_row(const std::string& text) {
  const std::vector<Shape> shapes = parse_shapes("file", text);
  EXPECT_EQ(shapes.size(), 1U);
  return cells_of(shapes.at(0));
}

testing::AssertionResult refused(const std::string& text,
                                 std::initializer_list<std::string> parts) {
  return test::throws<std::runtime_error>([&] { parse_shapes("my.csv", text); }, parts);
}

TEST(ShapeFile, ReadsEveryColumn) {
  EXPECT_EQ(only_row("name,suite,type,layout,op,m,n,k,batch,beta,tiny,calls,call\n"
                     "\"a, b\",mine,double,left,TN,2,2,3,4,0.5,1e-36,7,gram\n"),
            (ShapeCells{"a, b", "mine", "double", "left", "TN", "2", "2", "3", "4", "0.5", "1e-36",
                        "7", "gram", "contiguous", "none"}));
  EXPECT_EQ(only_row("m,n,k,batch,order,shared\n1,2,3,4,Interleaved,B\n"),
            (ShapeCells{"1x2x3", "", "float", "right", "NN", "1", "2", "3", "4", "0", "0", "",
                        "gemm", "interleaved", "b"}));
}

TEST(ShapeFile, NeedsOnlyExtentsInAnyOrderAndCase) {
  EXPECT_EQ(only_row("\xEF\xBB\xBFK, note, M,N,Op,Beta\r\n\r\n1e6,x,2,3,nt,1\r\n"),
            (ShapeCells{"2x3x1000000", "", "float", "right", "NT", "2", "3", "1000000", "1", "1",
                        "0", "", "gemm", "contiguous", "none"}));
}

TEST(ShapeFile, AsPeopleSaveItGivesTheSameShape) {
  const ShapeCells clean = only_row("name,m,n,k,beta\na b,12,3,1000000,0.5\n");
  for (const char* text : {
           "name;m;n;k;beta\na b;12;3;1,00E+06;0,5\n",
           "name\tm\tn\tk\tbeta\tsuite\na b\t12\t3\t1e6\t0.5\t\n",
           "name,m,n,k,beta\ra b,12,3,1e6,0.5\r",
           "\xEF\xBB\xBFsep=;\r\nName ; M ; N ; K ; Beta\r\na b ; 12 ; 3 ; 1e6 ; 0.5",
           "Shapes of a 5\" disc, n small\n,,,\n\nname,m,n,k,beta\na b,12,3,1e6,0.5\n,,,,\n \n",
           "# m,n,k\nname,m,n,k,beta\n  # the \"old\n#off,1,1,1,0\na b,12,3,1e6,0.5\n",
           "name,m,n,k,beta\na b,12,3,1e6,0.5\n\"# x, y\",,,,\n",
           "# beta,k,n,m,name\n5.0e-01,1.0e+06,3.0,12.00,a b\n",
           "\"name\",\"m\",n,k,beta,,\n\"a\nb\",\"12\",\" 3 \",\"1e6\",\"0.5\"\n",
       }) {
    EXPECT_EQ(only_row(text), clean) << text;
  }
}

TEST(ShapeFile, WhatIsAmbiguousOrAbsurdIsRefused) {
  EXPECT_TRUE(refused("m;n;k\n1;1;4,000\n", {"line 2", "k is \"4,000\"", "without separators"}));
  EXPECT_TRUE(refused("m;n;k;beta\n1;1;1;2,000\n", {"line 2", "beta is \"2,000\""}));
  EXPECT_TRUE(refused("m,n,k,beta\n32,768,5,5,\n", {"line 2", "5 cells", "header has 4"}));
  EXPECT_TRUE(refused("Title\n\nm,n,k,M\n1,1,1,2\n", {"line 3", "two columns are named m"}));
  EXPECT_TRUE(refused("Title\nm;n;depth\n1;1;1\n", {"line 2", "no column k"}));
  EXPECT_TRUE(refused("name,m,n,k\n\"a,1,1,1\nb,1,1,1\n", {"line 2", "not closed"}));
  EXPECT_TRUE(refused("name,m,n,k\n\"a\nb\",1,1,1\nTotal,,,3\n", {"line 4", "m is \"\""}));
  EXPECT_TRUE(refused("name,m,n,k\na,1,2,3\nb,4,5,6\nGrand total,5,7,9\n", {"line 4", "adds up"}));
  EXPECT_TRUE(refused("name,m,n,k\n3\" pipe,1,1,1\n5\" pipe,2,2,2\n", {"line 2", "not closed"}));
  EXPECT_TRUE(refused("name,m,n,k\n#1,1,1,1\n", {"no shape", "starts with #"}));
  EXPECT_TRUE(refused(std::string("m\0,\0n\0", 6), {"UTF-8"}));
  EXPECT_TRUE(refused("m,n,k\n1,1,18446744073709551617\n", {"line 2", "from 0 to 1e15"}));
  EXPECT_TRUE(refused("m,n,k\n1,1,1\n4294967296,4294967296,1\n", {"line 3", "7.38e+19 bytes"}));
  EXPECT_TRUE(refused("m,n,k,batch\n1000,1000,1000,1e12\n", {"line 2", "no device holds"}));
  EXPECT_TRUE(refused("m,n,k,ranks\n1,1,1,0\n", {"ranks is \"0\""}));
  EXPECT_TRUE(refused("m,n,k,ranks,batch\n1,1,1,2,2\n", {"1 over ranks"}));
}

TEST(ShapeFile, AMistakeNamesItsLineAndCause) {
  for (const std::string bad : {"-4", "2.5", "4.000", "1e30", "nan", "12abc", ""}) {
    EXPECT_TRUE(refused("m,n,k\n1,1,1\n1," + bad + ",1\n", {"my.csv, line 3", "n is \"" + bad}));
  }
  EXPECT_TRUE(refused("m,n,k,op\n1,1,1,NX\n", {"line 2", "op is \"NX\"", "NN, NT"}));
  EXPECT_TRUE(refused("m,n,k,beta\n1,1,1,inf\n", {"beta is \"inf\""}));
  EXPECT_TRUE(refused("m,n,k,call\n1,1,1,gram\n", {"op is \"NN\"", "for gram"}));
  EXPECT_TRUE(refused("m,n,k,op,call\n1,2,1,TN,gram\n", {"equal to m"}));
  EXPECT_TRUE(refused("m,n,k,call\n4,3,1,gemv\n", {"n is \"3\"", "1 for gemv"}));
  EXPECT_TRUE(refused("m,n,k,op,call\n4,1,3,NT,gemv\n", {"NN, TN or CN"}));
  EXPECT_TRUE(refused("m,n,k,batch,call\n4,1,3,2,gemv\n", {"batch", "1 for gemv"}));
  EXPECT_TRUE(refused("m,n,k,op,call\n1,1,1,TN,in_place\n", {"NN, NT or NC"}));
  EXPECT_TRUE(refused("m,n,k,beta,call\n1,1,1,1,in_place\n", {"0 for in_place"}));
  EXPECT_TRUE(refused("m|n|k\n1|1|1\n", {"line 1", "no column m", "commas"}));
  EXPECT_TRUE(refused("m,n,k\n1,1\n", {"my.csv", "line 2"}));
  EXPECT_TRUE(refused("m,n,k\n", {"no shape"}));
  EXPECT_TRUE(refused("", {"my.csv"}));
}

TEST(ShapeFile, ABlockCallTakesNoneOfAProductsExtras) {
  for (const std::string call : {"update_and_project", "update_only", "orthonormalize"}) {
    const auto file = [&](const char* column, const char* cell) {
      return formatted("m,n,k,call,%s\n9,2,0,%s,%s\n", column, call.c_str(), cell);
    };
    EXPECT_EQ(parse_shapes("my.csv", file("op", "NN")).at(0).call, call);
    EXPECT_TRUE(refused(file("op", "TN"), {"line 2", "op is \"TN\"", "NN for " + call}));
    EXPECT_TRUE(refused(file("batch", "2"), {"batch is", "1 for " + call}));
    EXPECT_TRUE(refused(file("beta", "1"), {"beta is", "0 for " + call}));
    EXPECT_TRUE(refused(file("tiny", "1e-36"), {"tiny is", "0 for " + call}));
    EXPECT_TRUE(refused(file("order", "interleaved"), {"contiguous for " + call}));
    EXPECT_TRUE(refused(file("shared", "a"), {"none for " + call}));
    EXPECT_TRUE(refused(file("ranks", "2"), {"over ranks"}));
  }
}

TEST(Suites, OfBlocksHaveEveryWidthInBothLayouts) {
  const std::vector<Shape> shapes =
      in_suites(standard_shapes(), {"orthogonalise", "orthogonalise_short", "orthogonalise_cpu"});
  ASSERT_EQ(shapes.size(), 64U + 32 + 64);
  EXPECT_EQ(problem_of(shapes[0]), "4000000x1x0 NN left double update_and_project");
  EXPECT_EQ(problem_of(shapes[63]), "4000000x16x96 NN right double orthonormalize");
  EXPECT_EQ(problem_of(shapes[64 + 6]), "20000x8x16 NN left double orthonormalize");
  EXPECT_EQ(problem_of(shapes.back()), "500000x16x96 NN right double orthonormalize");
  for (const Shape& shape : shapes)
    EXPECT_EQ(cells_of(parse_shape(cells_of(shape))), cells_of(shape));
}

TEST(Suites, AreChosenByName) {
  const std::vector<Shape> shapes = in_suites(standard_shapes(), {"ragged", "headline"});
  ASSERT_EQ(shapes.size(), 10U);
  EXPECT_EQ(shapes.front().name, "ragged_large_k");
  EXPECT_EQ(extents_of(shapes.back()), "4096x4096x4096");
  EXPECT_TRUE(test::throws<std::runtime_error>([] { in_suites(standard_shapes(), {"hedline"}); },
                                               {"\"hedline\"", "headline", "sweep"}));
}

TEST(Suites, HoldTheShapesOfPublicCodes) {
  const std::vector<Shape> shapes = in_suites(standard_shapes(), {"public"});
  ASSERT_EQ(shapes.size(), 24U);
  EXPECT_EQ(problem_of(shapes[0]), "16384 of 100x100x100 NN right double");
}

TEST(Text, ThatIsNotUtf8GetsReplacementCharacters) {
  EXPECT_EQ(only_row("name,m,n,k\ngr\xf6\xdf"
                     "e,1,2,3\n")[0],
            "gr\uFFFD\uFFFDe");
  EXPECT_EQ(valid_utf8("größe \U0001F600"), "größe \U0001F600");
  // Cut short, overlong, a surrogate, and beyond Unicode.
  for (const std::string bytes : {"\xe2\x82", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    std::string wanted = "ö";
    for (std::size_t i = 0; i < bytes.size(); ++i) wanted += "\uFFFD";
    EXPECT_EQ(valid_utf8("ö" + bytes), wanted);
  }
}

TEST(Suites, OfWidthsHaveOddRowsAndAGibibyte) {
  const std::vector<Shape> shapes = in_suites(standard_shapes(), {"widths", "gram", "in_place"});
  EXPECT_EQ(shapes.size(), 2U * (64 + 64 + 32 + 64));
  for (const Shape& shape : shapes) {
    EXPECT_EQ(std::max(shape.m, shape.k) % 2, 1) << shape.name;
    EXPECT_NEAR(least_bytes(shape) / 0x1p30, shape.call == "gram" ? 0.5 : 1, 1e-3) << shape.name;
    EXPECT_EQ(cells_of(parse_shape(cells_of(shape))), cells_of(shape));
  }
}

TEST(Suites, OfTensorsAndBatchesAreValidShapes) {
  const std::vector<Shape> shapes =
      in_suites(standard_shapes(), {"batched", "squares", "tensor", "team"});
  EXPECT_EQ(shapes.size(), 11U + 285 + 23 + 6);
  for (const Shape& shape : shapes) {
    EXPECT_EQ(cells_of(parse_shape(cells_of(shape))), cells_of(shape));
    if (shape.call != "mode_gram") continue;
    EXPECT_EQ(least_bytes(shape), 8 * (0x1p24 + 64 * 64)) << shape.name;
  }
}

TEST(Suites, OfSquaresHaveEverySideAndAGibibyte) {
  std::map<std::string, std::int64_t> last_side;
  for (const Shape& shape : in_suites(standard_shapes(), {"squares"})) {
    std::int64_t& side = last_side.try_emplace(shape.type + ' ' + shape.order, 1).first->second;
    ++side;
    EXPECT_EQ(std::tuple(shape.m, shape.n, shape.k), std::tuple(side, side, side));
    EXPECT_EQ(shape.name, (is_complex(shape) ? "squares_cdouble_" : "squares_") +
                              std::to_string(side) +
                              (shape.order == "contiguous" ? "" : "_interleaved"));
    EXPECT_NEAR(least_bytes(shape) / 0x1p30, 1, 1e-3) << shape.name;
  }
  EXPECT_EQ(last_side, (decltype(last_side){{"double contiguous", 128},
                                            {"cdouble contiguous", 128},
                                            {"double interleaved", 32}}));
}

TEST(Suites, ForABudgetAreInDoublePrecision) {
  const std::vector<Shape> shapes = in_suites(standard_shapes(), {"budget"});
  ASSERT_EQ(shapes.size(), 11U);
  EXPECT_TRUE(std::all_of(shapes.begin(), shapes.end(), is_double));
  EXPECT_EQ(problem_of(shapes.back()), "4608x4608x50000 NT left double");
}

TEST(Suites, ForACpuHaveAnEighthOfEachLongDimension) {
  const std::vector<Shape> shapes = in_suites(standard_shapes(), {"cpu"});
  ASSERT_EQ(shapes.size(), 26U);
  EXPECT_EQ(extents_of(shapes[0]), "256x256x65536");
  EXPECT_EQ(operations(shapes[3]), 2.0 * 2048 * 768 * 2048);
  EXPECT_EQ(extents_of(shapes.back()), "32x27720x672");
}

TEST(Suites, OfWeakScalingDoubleTheRanksUpToAll) {
  std::vector<int> ranks;
  for (const Shape& shape :
       with_scans_spelled_out({in_suites(standard_shapes(), {"weak_scaling"})[0]}, 6))
    ranks.push_back(shape.ranks);
  EXPECT_EQ(ranks, (std::vector{1, 2, 4, 6}));
}

TEST(Suites, ShrinkingKeepsTheShortDimensions) {
  const std::vector<Shape> shapes = in_suites(standard_shapes(), {"headline"});
  EXPECT_EQ(extents_of(shrunk(shapes[0])), "256x256x8192");
  EXPECT_EQ(extents_of(shrunk(shapes[1])), "4096x4096x32");
}

using ResultFile = InFolder;

Machine some_machine() {
  Machine machine;
  machine.device = "a \"fast\", new GPU";
  machine.bytes_per_second = 1e9;
  machine.operations_per_second = 1e12;
  return machine;
}

TEST_F(ResultFile, HoldsTheFiguresAndIsAShapeFile) {
  Result timed;
  timed.shape = {"with, comma", "mine", "float", "left", "NT", 500, 500, 250, 1, 0.1, 1e-36};
  timed.variant = "blocked";
  timed.oblong = {4e-3, 1e-7, false};
  timed.cublas = Figures{1e-2, 0.5, true};
  Result skipped;
  skipped.shape = parse_shape({"", "", "", "", "", "1", "2", "3"});
  skipped.skipped = "too big, by far";
  save_file(path("out.csv"), as_csv({some_machine(), {timed, skipped}}));

  const std::vector<Shape> shapes = parse_shapes("out.csv", read_file(path("out.csv")));
  ASSERT_EQ(shapes.size(), 2U);
  EXPECT_EQ(cells_of(shapes[0]), cells_of(timed.shape));
  EXPECT_EQ(cells_of(shapes[1]), cells_of(skipped.shape));
  // 1.25e8 operations and 3e6 bytes in 4 ms, where the bytes alone take 3.
  EXPECT_TRUE(holds(read("out.csv"),
                    "ok,blocked,0,4,1e-07,0.03125,0.75,3,0.750,,,,,10,2.5,0.5,"
                    "wrong,\"a \"\"fast\"\", new GPU\""));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

Result skipped_row(const std::string& name) {
  Result result;
  result.shape = {name, name, "float", "left", "NN", 1, 2, 3};
  result.skipped = "too big, by far";
  return result;
}

TEST(Results, AreReadBackWhole) {
  bench::Run run{some_machine(), {{}, {}}};
  run.machine.ranks = 4;
  run.machine.one_way_bytes_per_second = 6e8;
  run.machine.cache_bytes = 3e7;
  run.machine.mpi_version = "Some MPI 5";
  run.results[0].shape = {"wide", "", "float", "left", "TN", 8, 8, 900};
  run.results[0].variant = "blocked";
  run.results[0].tensor_cores = true;
  run.results[0].oblong = {4e-3, 1e-7, true, 0.05};
  run.results[0].shape.ranks = 2;
  run.results[0].openblas = Figures{1e-2, 0.5, false};
  run.results[0].spread = {1e-3, 2e-3, 3e-3, 1, "007"};
  run.results[1] = skipped_row("large");
  const bench::Run read = parse_results("file", as_csv(run));
  EXPECT_EQ(as_csv(read), as_csv(run));
  EXPECT_EQ(read.results.at(0).spread.value().slowest_host, "007");
  EXPECT_EQ(read.results.at(0).oblong.noise, 0.05);
  EXPECT_EQ(read.results.at(0).shape.ranks, 2);
  EXPECT_TRUE(test::throws<std::runtime_error>([] { parse_results("old.csv", "m,n,k\n1,1,1\n"); },
                                               {"old.csv, line 1", "no column status"}));
}

TEST(Results, EndWithEachRowsConditions) {
  bench::Run run{some_machine(), {skipped_row("usual"), skipped_row("other"), skipped_row("most")}};
  run.results[1].conditions = {Data::wide, true, 2.5, 4294967297};
  run.results[2].conditions.workspace_budget = SIZE_MAX;
  const std::string text = as_csv(run);
  for (const char* part : {",cache_mb,data,exact_inputs,sustained_s,workspace_budget,sides\n",
                           ",uniform,0,,,\n", ",wide,1,2.5,4294967297,\n"})
    EXPECT_TRUE(holds(text, part));
  EXPECT_EQ(conditions_of(parse_results("file", text).results), conditions_of(run.results));
}

TEST(Results, WithoutConditionsHaveTheDefaultAndWithBadOnesAreRefused) {
  const auto with = [](const std::string& column, const std::string& cell) {
    return parse_results("file", "m,n,k,status,oblong_ms,peak_gb_per_s,peak_tflop_per_s," + column +
                                     "\n1,1,1,ok,1,1,1," + cell + '\n');
  };
  EXPECT_TRUE(is_default(with("name", "old").results.at(0).conditions));
  EXPECT_EQ(with("workspace_budget", "4294967296.0").results.at(0).conditions.workspace_budget,
            4294967296U);
  for (const char* column : {"data", "exact_inputs", "sustained_s", "workspace_budget"})
    EXPECT_TRUE(test::throws<std::runtime_error>([&] { with(column, "-1"); }, {"line 2", column}));
}

TEST(Results, KeepNamesAsTextForASpreadsheet) {
  const auto saved = [](const std::string& name) {
    return as_csv({some_machine(), {skipped_row(name)}});
  };
  for (const std::string name :
       {"=1+1", "+x", "-x", "@SUM(A1)", "#1", "'=x", "007", "1e6", "3/4", "TRUE"}) {
    const std::string cell = '\'' + name + ',';
    EXPECT_TRUE(holds(saved(name), ('\n' + cell).append(cell)));
    EXPECT_EQ(only_row(saved(name))[0], name);
  }
  for (const std::string name : {"'tis", "a=b", "33x20x17", "Übung"}) {
    EXPECT_TRUE(holds(saved(name), '\n' + name + ','));
    EXPECT_EQ(only_row(saved(name))[1], name);
  }
  EXPECT_EQ(saved("Übung").substr(0, 7), "\xEF\xBB\xBFname");
  EXPECT_EQ(saved("plain").substr(0, 4), "name");
  EXPECT_TRUE(holds(saved("a;=1+1"), "\n\"a;=1+1\","));
  EXPECT_EQ(only_row("name,m,n,k\n\"\t=1\x1b[2J\",1,1,1\n")[0], "=1 [2J");
}

TEST(CommittedResults, OpenAsShapeFilesAndAsResults) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(OBLONG_RESULTS)) {
    const std::string name = entry.path().stem();
    const auto [suite, rows] = holds(name, "trilinos")        ? std::pair("trilinos", 36U)
                               : name == "h100_budget"        ? std::pair("budget", 11U)
                               : name == "h100_mixed"         ? std::pair("half", 20U)
                               : holds(name, "corners")       ? std::pair("corners_cpu", 14U)
                               : name == "h100_data"          ? std::pair("ragged", 4U)
                               : name == "h100_other_blocks"  ? std::pair("other_blocks", 48U)
                               : name == "h100_orthogonalise" ? std::pair("orthogonalise", 64U)
                               : holds(name, "orthogonalise") ? std::pair("orthogonalise_cpu", 64U)
                               : name.rfind("h100_mpi", 0) == 0 ? std::pair("weak_scaling", 6U)
                               : name.rfind("h100", 0) == 0     ? std::pair("headline", 5U)
                                                                : std::pair("cpu", 26U);
    const std::string text = read_file(entry.path());
    const std::vector<Shape> shapes = parse_shapes(entry.path(), text);
    EXPECT_EQ(in_suites(shapes, {suite}).size(), rows) << entry.path();
    EXPECT_EQ(parse_results(entry.path(), text).results.size(), shapes.size()) << entry.path();
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST_F(ResultFile, CheckingAPathChangesNothing) {
  std::ofstream(path("old.csv")) << "kept";
  check_can_save(path("old.csv"));
  check_can_save(path("new.csv"));
  EXPECT_EQ(read("old.csv"), "kept");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  EXPECT_THROW(check_can_save(path("missing/new.csv")), std::runtime_error);
  EXPECT_THROW(check_can_save(folder), std::runtime_error);
}

TEST_F(ResultFile, KeepsTheModeOfTheFileThatItReplaces) {
  for (const int bits : {0600, 0664}) {
    const auto mode = static_cast<std::filesystem::perms>(bits);
    std::ofstream(path("out.csv")) << "old";
    std::filesystem::permissions(path("out.csv"), mode);
    save_file(path("out.csv"), "new");
    EXPECT_EQ(read("out.csv"), "new");
    EXPECT_EQ(std::filesystem::status(path("out.csv")).permissions(), mode);
  }
}

TEST_F(ResultFile, IsSavedThroughALink) {
  std::ofstream(path("real.csv")) << "old";
  std::filesystem::create_symlink(path("real.csv"), path("link.csv"));
  save_file(path("link.csv"), as_csv({some_machine(), {}}));
  EXPECT_TRUE(holds(read("real.csv"), "name,suite,type,layout,op,m,n,k,batch,beta,"));
}

}  // namespace
}  // namespace oblong::bench
