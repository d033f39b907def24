// Other benchmarks' files, and files that were joined.
#include "io/shape_file.hpp"
#include "io/text.hpp"
#include "support/folder.hpp"
#include "support/throws.hpp"

namespace oblong::bench {
namespace {

using test::holds;
using Lines = std::vector<std::string>;

// Each shape's problem, and its beta and calls unless they are 0.
Lines problems_in(const Lines& files) {
  ShapeReader reader;
  for (const std::string& text : files) reader.read("file", text);
  Lines problems;
  for (const Shape& shape : reader.shapes()) {
    problems.push_back(problem_of(shape) + (shape.beta == 0 ? "" : " beta " + exactly(shape.beta)) +
                       (shape.calls == 0 ? "" : " x" + std::to_string(shape.calls)));
  }
  return problems;
}

std::string notes_on(const std::string& text) {
  ShapeReader reader;
  reader.read("my.csv", text);
  return joined(reader.notes(), "\n");
}

testing::AssertionResult refused(const std::string& text,
                                 std::initializer_list<std::string> parts) {
  return test::throws<std::runtime_error>([&] { parse_shapes("my.csv", text); }, parts);
}

TEST(ForeignFile, OfRocblasBenchIsReadBetweenItsBanners) {
  const std::string banner =
      "Query device success: there are 1 devices\n-----------\nDevice ID 0 : a \"card\n"
      "with 68.7 GB memory, max. SCLK 1700 MHz, max. MCLK 1600 MHz\n\n";
  const std::string plain =
      "function,a_type,b_type,c_type,d_type,compute_type,transA,transB,M,N,K,alpha,lda,beta,ldb,"
      "ldc,rocblas-Gflops,us\n";
  const std::string batched =
      "precision,transA,transB,M,N,K,alpha,lda,stride_a,beta,ldb,stride_b,ldc,stride_c,batch_count,"
      "rocblas-Gflops,us,CPU-Gflops,us\n";
  const std::string text =
      banner + plain + "gemm,f64_r,f64_r,f64_r,f64_r,f64_r,T,N,6,5,4,1,4,2,4,6, 9.5, 10\n" +
      banner + plain +
      "gemm,f64_c,f64_c,f64_c,f64_c,f64_c,C,N,6,5,4,(1: 0),4,(3: -4),4,6, 9.5, 10\n" + batched +
      "s,N,T,6,5,4,1,6,24,0,5,20,6,30,7,1,1,1,1\n" + batched +
      "c,N,C,6,5,4,(1,0),6,0,(-1,0),5,20,6,30,7,1,1,1,1\n";
  EXPECT_EQ(problems_in({text}),
            (Lines{"6x5x4 TN left double beta 2", "6x5x4 CN left cdouble beta 5",
                   "7 of 6x5x4 NT left float", "7 of 6x5x4 NC left cfloat one a beta -1"}));
  EXPECT_EQ(notes_on(text), "my.csv: a complex beta is timed as its modulus");
}

TEST(ForeignFile, OfHipblasltBenchGivesOneRowForAllKernels) {
  const std::string header =
      "]:transA,transB,grouped_gemm,batch_count,m,n,k,beta,a_type,b_type,c_type,d_type,compute_"
      "type,us\n";
  const std::string row = "    N,T,0,4,48,16,96,1,f32_r,f32_r,f32_r,f32_r,f32_r,8.5\n";
  const std::string kernel = "    --Solution index: 12\n    --kernel name:    Cijk_Ailk\n";
  EXPECT_EQ(problems_in({"Is supported 2 / Total solutions: 2\n[0" + header + row + kernel + "[11" +
                         header + row + kernel + "Winner: \n[0" + header + row}),
            Lines{"4 of 48x16x96 NT left float beta 1"});
}

TEST(ForeignFile, OfCutlassProfilerTakesItsLayoutFromC) {
  const std::string text =
      "  Arguments: --m=8 --n=4\n\nCSV Results:\n\n"
      "Problem,Provider,OperationKind,Operation,m,n,k,A,B,C,D,beta,batch_count,accum\n"
      "1,CUTLASS,gemm,small_tn_align1,8,4,2,f32:row,f32:column,f32:column,f32:column,0,3,f32\n"
      "1,cuBLAS,gemm,large_tn_align4,8,4,2,f32:t,f32:n,f32:n,f32:n,0,3,f32\n"
      "2,CUTLASS,gemm,x,8,4,2,f64:row,f64:column,void:column,f64:row,0,1,f64\n"
      "3,CUTLASS,gemm,z_ht_align1,8,4,2,cf64:row,cf64:row,cf64:column,cf64:column,0+i2,1,cf64\n"
      "4,CUTLASS,gemm,x,8,4,2,s8:nk32,s8:tk32,s8:nk32,s8:nk32,0,1,s32\n";
  EXPECT_EQ(problems_in({text}), (Lines{"3 of 8x4x2 TN left float", "8x4x2 NT right double",
                                        "8x4x2 CT left cdouble beta 2", "8x4x2 NN left other"}));
}

TEST(ForeignFile, TypesThatCannotBeTimedAreOther) {
  for (const std::string types : {"i8_r,i32_r,i32_r", "i8_r,f32_r,f32_r", "f32_r,f32_r,f64_r",
                                  "f32_r,f32_r,xf32_r", "h,h,h"}) {
    const std::string text = "m,n,k,a_type,d_type,compute_type\n1,2,3," + types;
    EXPECT_EQ(problems_in({text}), Lines{"1x2x3 NN left other"}) << types;
    EXPECT_TRUE(holds(notes_on(text), "a_type = " + types.substr(0, types.find(','))));
  }
}

TEST(ForeignFile, MixedAndHalfTypesAreUnderstood) {
  for (const auto& [types, type] : {std::pair("f16_r,f16_r,f16_r,f32_r", "half"),
                                    {"bf16_r,,f32_r,f32_r", "bhalf/bhalf/float"},
                                    {"f32_r,f64_r,f64_r,f64_r", "float/double/double"}}) {
    EXPECT_EQ(problems_in({std::string("m,n,k,a_type,b_type,d_type,compute_type\n1,2,3,") + types}),
              Lines{std::string("1x2x3 NN left ") + type});
  }
  EXPECT_EQ(problems_in({"m,n,k,type\n1,2,3,Double / CDOUBLE / cdouble\n1,2,3,fp16"}),
            (Lines{"1x2x3 NN right double/cdouble/cdouble", "1x2x3 NN right half"}));
}

TEST(ForeignFile, NamesThatComeCloseAreUnderstood) {
  for (const char* text :
       {"m,n,k,dtype,trans_a,trans_b,batch_size\n1,2,3,float64,True,False,4",
        "M,N,K,Data Type,transposeA,Batches\n1,2,3,fp64,t,4",
        "m,n,k,function,transA,op,batch,batch_count\n1,2,3,rocblas_dgemm_batched,T,TN,4,4.0",
        "m,n,k,type,layout,trans,nbatch\n1,2,3,d,column-major,TN,4"})
    EXPECT_EQ(problems_in({text}), Lines{"4 of 1x2x3 TN left double"}) << text;
  EXPECT_EQ(problems_in({"m,n,k,transA,layout\n1,2,3,T,right"}), Lines{"1x2x3 TN right float"});
}

TEST(ForeignFile, AUsersOwnColumnsKeepTheirMeaning) {
  const std::string text =
      "m,n,k,type,precision,function,a,gpu\n1,2,3,double,1e-12,symmetrize,x:y,H100";
  EXPECT_EQ(problems_in({text}), Lines{"1x2x3 NN right double"});
  EXPECT_TRUE(holds(notes_on(text), "my.csv: the column gpu is unknown"));
  EXPECT_TRUE(holds(notes_on(text), "the column precision is unknown"));
  EXPECT_EQ(notes_on("type,m,n,k,calls,variant,space\nother,1,2,3,4,blocked,Serial"), "");
}

TEST(ForeignFile, WhatIsNotTimedIsSaid) {
  const std::string notes = notes_on(
      "transA,transB,M,N,K,alpha,lda,activation_type,rocblas-Gflops,us\nN,N,4,4,4,0,8,relu,1,1\n");
  for (const char* part : {"--log_datatype", "alpha is timed as 1", "padding", "activation_type"})
    EXPECT_TRUE(holds(notes, part));
}

TEST(ForeignFile, AnotherOperationOrAContradictionIsRefused) {
  const std::string gemm = "transA,transB,M,N,K,rocblas-Gflops,us\nN,N,1,2,3,1,1\n";
  const std::string gemv = "transA,M,N,incx,rocblas-Gflops,us\nN,1,2,1,1,1\n";
  EXPECT_TRUE(refused(gemv + gemm, {"line 1", "no column k", "another operation"}));
  EXPECT_TRUE(refused(gemm + gemv, {"line 3", "no column k", "another operation"}));
  EXPECT_TRUE(refused(gemm + "N,N,1,2,3,\"1,1\n", {"line 3", "not closed"}));
  EXPECT_TRUE(refused(gemm + "N,N,1\n", {"line 3", "3 cells"}));
  EXPECT_TRUE(
      refused("function,m,n,k\nrocblas_dsyrk,1,1,1", {"function is \"rocblas_dsyrk\"", "GEMM"}));
  EXPECT_TRUE(refused("function,transA,m,n,k\ngeam_ex,N,1,1,1", {"geam_ex", "GEMM"}));
  EXPECT_TRUE(refused("OperationKind,m,n,k\nspgemm,1,1,1", {"spgemm", "GEMM"}));
  EXPECT_TRUE(refused("grouped_gemm,m,n,k\n1,1,1,1", {"grouped_gemm"}));
  EXPECT_TRUE(refused("op,transA,m,n,k\nNN,T,1,1,1", {"op is \"NN\" and transa is \"T\""}));
  EXPECT_TRUE(refused("type,a_type,m,n,k\nfloat,f64_r,1,1,1", {"a_type is \"f64_r\"", "disagree"}));
  EXPECT_TRUE(refused("batch,batch_count,m,n,k\n1,2,1,1,1", {"batch_count is \"2\"", "disagree"}));
  EXPECT_TRUE(refused("dtype,m,n,k\nquad,1,1,1", {"dtype is \"quad\""}));
  EXPECT_TRUE(refused("transA,m,n,k\nX,1,1,1", {"transa is \"X\"", "N, T or C"}));
  EXPECT_TRUE(refused("A,m,n,k\nf32:nhwc,1,1,1", {"f32:nhwc", "row or column"}));
}

TEST(JoinedFiles, AddUpTheCallsOfEqualRows) {
  const std::string first = "m,n,k,beta,calls,variant\n8,8,9,0,30,a\n8,8,9,1,5,a\n8,8,9,0,1,b\n";
  const std::string second =
      "\xEF\xBB\xBF"
      "Calls;K;N;M\r\n11;9;8;8\r\n2;1;1;1\r\n";
  const Lines sums{"8x8x9 NN right float x42", "8x8x9 NN right float beta 1 x5",
                   "1x1x1 NN right float x2"};
  EXPECT_EQ(problems_in({first, second}), sums);
  EXPECT_EQ(problems_in({first + second}), sums);
  EXPECT_TRUE(refused("m,n,k,calls\n1,1,1,1e15\n1,1,1,1\n", {"line 3", "more than 1e15"}));
  EXPECT_TRUE(refused("name,m,n,k\na,1,2,3name,m,n,k\nb,1,2,3\n", {"line 2", "line break"}));
}

TEST(JoinedFiles, KeepRowsThatAreNamedApartOrCountNoCalls) {
  EXPECT_EQ(problems_in({"name,m,n,k,calls\nsetup,1,1,1,2\nsolve,1,1,1,3\n"}).size(), 2U);
  EXPECT_EQ(problems_in({"m,n,k\n1,1,1\nm,n,k\n1,1,1\n"}).size(), 2U);
  EXPECT_EQ(problems_in({"# m,n,k\n1,2,3\n# k,n,m\n1,2,3\n"}),
            (Lines{"1x2x3 NN right float", "3x2x1 NN right float"}));
}

}  // namespace
}  // namespace oblong::bench
