// Rows of mixed scalars, and batches of different sizes.
#include <gtest/gtest.h>

#include <algorithm>

#include "io/shape_file.hpp"
#include "measure/measure.hpp"
#include "measure/our_call.hpp"
#include "support/throws.hpp"

namespace oblong::bench {
namespace {

// The cells that the row leaves out are empty.
Shape shape_in(std::string row) {
  while (std::count(row.begin(), row.end(), ',') < 8) row += ',';
  return parse_shapes("my.csv", "m,n,k,type,call,op,beta,batch,sides\n" + row).at(0);
}

testing::AssertionResult refused(const std::string& row, const std::string& part) {
  return test::throws<std::exception>([&] { shape_in(row); }, {"line 2", part});
}

TEST(MixedRows, CountTheBytesAndProductsThatTheyHave) {
  const Shape basis = shape_in("1000,2,30,float/double/double,gemm,NN,1");
  EXPECT_EQ(least_bytes(basis), 4 * 30000 + 8 * 60 + 16 * 2000);
  EXPECT_EQ(least_bytes(shape_in("1000,2,30,float/double/double,update_and_project")),
            1000 * (4 * 30 + 16 * 2));
  EXPECT_EQ(least_bytes(shape_in("10,10,10,half/half/float")), 800);
  EXPECT_EQ(operations(shape_in("10,10,10,cfloat/float/cfloat")), 4000);
  EXPECT_EQ(shape_in("1,1,1,double/double/double").type, "double");
}

TEST(MixedRows, ATypeIsOneNameOrThreeThatMakeAProduct) {
  EXPECT_TRUE(refused("1,1,1,float/double", "float/double/double"));
  EXPECT_TRUE(refused("1,1,1,float/quad/double", "float/quad/double"));
  EXPECT_TRUE(refused("1,1,1,cfloat/float/float", "complex for C"));
}

TEST(MixedRows, AreCheckedAgainstTheValuesThatOblongGot) {
  for (const char* row :
       {"70,9,50,float/double/double,gemm,TN,0.5", "9,9,50,float/float/double,gram,TN",
        "70,1,50,cdouble/double/cdouble,gemv,CN", "70,9,9,cfloat/float/cfloat,in_place",
        "9,7,5,double/cdouble/cdouble,gemm,NC,1,3", "40,40,70000,half",
        "40,40,9,bhalf,gemm,NT,1"}) {
    const Shape shape = shape_in(row);
    if (has_16_bit_inputs(shape) && sizeof(Half) != 2) {
      EXPECT_EQ(obstacle_in_mix(shape), "this back end has no scalars of 16 bits");
      continue;
    }
    ASSERT_EQ(obstacle_in_mix(shape), "") << row;
    const Operands operands(shape);
    operands.reset_c();
    EXPECT_TRUE(breaks_usual_bound(shape, operands.errors_of_c())) << row;
    our_call(operands, {}).checked();
    EXPECT_FALSE(breaks_usual_bound(shape, operands.errors_of_c())) << row;
  }
  EXPECT_NE(obstacle_in_mix(shape_in("2,2,2,cfloat/double/cdouble")), "");
}

TEST(VariableRows, SidesAreAListOrARange) {
  EXPECT_EQ(shape_in("23,23,23,,variable,,,9,\"23, 5, 13\"").sides, (std::vector{5, 13, 23}));
  EXPECT_EQ(cells_of(shape_in("6,6,6,,variable,,,9,4 TO 6")).back(), "4 to 6");
  EXPECT_TRUE(refused("32,32,32,,variable,,,9,Apr-32", "4 to 32"));
  EXPECT_TRUE(refused("32,32,32,,variable,,,9,32 to 4", "4 to 32"));
  EXPECT_TRUE(refused("32,32,8,,variable,,,9,4 to 32", "32, the longest of the sides"));
  EXPECT_TRUE(refused("32,32,32,,gemm,,,9,4 to 32", "variable where sides are given"));
}

TEST(VariableRows, CountAndCheckEveryProduct) {
  for (const char* row :
       {"9,9,9,double,variable,TN,0.5,5000,2 to 9", "23,23,23,cfloat,variable,NC,0,40,5 13 23"}) {
    const Shape shape = shape_in(row);
    const VariableOperands operands(shape, Data::signed_uniform);
    EXPECT_EQ(operand_bytes(shape),
              operands.a.bytes.size() + operands.b.bytes.size() + operands.c.bytes.size());
    operands.reset_c();
    our_call(operands, {}).checked();
    EXPECT_LT(operands.errors_of_c().worst, is_double(shape) ? 1e-15 : 5e-7) << row;
    const std::size_t size = operands.c.bytes.size();
    Kokkos::deep_copy(Kokkos::subview(operands.c.bytes, std::pair(size - 8, size)), 0);
    EXPECT_TRUE(breaks_usual_bound(shape, operands.errors_of_c())) << row;
  }
}

}  // namespace
}  // namespace oblong::bench
