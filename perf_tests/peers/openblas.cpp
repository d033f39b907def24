#include "peers/peers.hpp"

#ifdef OBLONG_HAS_OPENBLAS

#include <cblas.h>

#include <algorithm>
#include <complex>
#include <limits>

namespace oblong::bench {
namespace {

CBLAS_TRANSPOSE mode(char letter) {
  return letter == 'N' ? CblasNoTrans : letter == 'T' ? CblasTrans : CblasConjTrans;
}

// Calls `multiply` with gemv, gemm, a zero of the real type, alpha and beta.
template <class Multiply>
void with_routines(const Shape& shape, const Multiply& multiply) {
  const std::complex<double> doubles[] = {1, shape.beta};
  const std::complex<float> floats[] = {1, static_cast<float>(shape.beta)};
  if (is_complex(shape)) {
    is_double(shape) ? multiply(cblas_zgemv, cblas_zgemm, 0.0, &doubles[0], &doubles[1])
                     : multiply(cblas_cgemv, cblas_cgemm, 0.0F, &floats[0], &floats[1]);
  } else {
    is_double(shape) ? multiply(cblas_dgemv, cblas_dgemm, 0.0, 1.0, shape.beta)
                     : multiply(cblas_sgemv, cblas_sgemm, 0.0F, 1.0F, floats[1].real());
  }
}

}  // namespace

std::string prepare_openblas(int threads) {
  openblas_set_num_threads(threads);
  const std::string config = openblas_get_config();
  const std::size_t version = config.find_first_of("0123456789");
  const char* threading = openblas_get_parallel() == OPENBLAS_OPENMP ? " OpenMP" : "";
  const int granted = openblas_get_num_threads();
  return config.substr(version, config.find(' ', version) - version) + " with " +
         openblas_get_corename() + " kernels on " + std::to_string(granted) + threading +
         (granted == 1 ? " thread" : " threads");
}

Call openblas_gemm(const Operands& given) {
  const std::optional<Operands> one = given.as_one_product();
  if (!one) return {};
  const Shape& whole = one->shape;
  if (std::max({whole.m, whole.n, whole.k}) > std::numeric_limits<blasint>::max()) return {};
  return [operands = *one] {
    const Shape& shape = operands.shape;
    const bool left = shape.layout == "left";
    const auto leading = [left](const Stored& x) {
      return static_cast<blasint>(left ? x.rows : x.cols);
    };
    const auto multiply = [&](auto gemv, auto gemm, auto zero, auto alpha, auto beta) {
      using Real = decltype(zero);
      if (shape.call == "gemv") {
        const Stored& a = operands.a;
        return gemv(left ? CblasColMajor : CblasRowMajor, mode(shape.op[0]),
                    static_cast<blasint>(a.rows), static_cast<blasint>(a.cols), alpha,
                    a.data<Real>(), leading(a), operands.b.data<Real>(), 1, beta,
                    operands.c.data<Real>(), 1);
      }
      gemm(left ? CblasColMajor : CblasRowMajor, mode(shape.op[0]), mode(shape.op[1]),
           static_cast<blasint>(shape.m), static_cast<blasint>(shape.n),
           static_cast<blasint>(shape.k), alpha, operands.a.data<Real>(), leading(operands.a),
           operands.b.data<Real>(), leading(operands.b), beta, operands.c.data<Real>(),
           leading(operands.c));
    };
    with_routines(shape, multiply);
  };
}

PeerCall openblas_variable_call(const VariableOperands& operands) {
  const Call call = [&operands] {
    const Shape& shape = operands.shape;
    const bool left = shape.layout == "left";
    const int parts = is_complex(shape) ? 2 : 1;
    with_routines(shape, [&](auto /*gemv*/, auto gemm, auto zero, auto alpha, auto beta) {
      using Matrix = VariableOperands::Matrix;
      const auto leading = [left](const Matrix& x) {
        return static_cast<blasint>(left ? x.rows : x.cols);
      };
      const auto start = [parts](const Stored& all, const Matrix& x) {
        return all.data<decltype(zero)>() + x.first * parts;
      };
      for (const auto& [a, b, c, k] : operands.products) {
        gemm(left ? CblasColMajor : CblasRowMajor, mode(shape.op[0]), mode(shape.op[1]),
             static_cast<blasint>(c.rows), static_cast<blasint>(c.cols), static_cast<blasint>(k),
             alpha, start(operands.a, a), leading(a), start(operands.b, b), leading(b), beta,
             start(operands.c, c), leading(c));
      }
    });
  };
  return {call, call, ""};
}

}  // namespace oblong::bench

#else

namespace oblong::bench {

std::string prepare_openblas(int /*threads*/) { return ""; }
Call openblas_gemm(const Operands& /*given*/) { return {}; }
PeerCall openblas_variable_call(const VariableOperands& /*operands*/) { return {}; }

}  // namespace oblong::bench

#endif
