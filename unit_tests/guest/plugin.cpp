#include "long_sum.hpp"

extern "C" bool multiply() { return oblong::test::long_sums_are_right(); }
