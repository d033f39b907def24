#include "peers/peers.hpp"

#ifdef KOKKOS_ENABLE_CUDA

#include <algorithm>
#include <limits>

#include "measure/clock.hpp"
#include "peers/cublas_handle.hpp"

namespace oblong::bench {
namespace {

// Random numbers in [1/2, 2): zeros would draw less power and run faster than real data.
struct FillBf16 {
  std::uint16_t* data;
  KOKKOS_FUNCTION void operator()(unsigned i) const {
    const unsigned mixed = i * 2654435761U;
    data[i] = static_cast<std::uint16_t>(0x3f00 | (mixed ^ mixed >> 15) * 2246822519U >> 24);
  }
};

bool has_strided_call(const Shape& shape) {
  return std::max({shape.m, shape.n, shape.k, shape.batch}) <= std::numeric_limits<int>::max() &&
         (shape.batch == 1 || (shape.order == "contiguous" && !is_gram(shape)));
}

}  // namespace

std::string cublas_version() {
  int version = 0;
  check(cublasGetVersion(cublas_handle(), &version));
  return version_text(version);
}

Call cublas_gemm(const Operands& given) {
  const Operands operands = given.as_one_product().value_or(given);
  const Shape& whole = operands.shape;
  if (!has_strided_call(whole)) return {};
  // cuBLAS's gemv cannot conjugate without transposing, so its gemm takes that case.
  const bool is_gemv =
      whole.call == "gemv" && !(is_complex(whole) && whole.layout == "right" && whole.op[0] == 'C');
  return [operands, is_gemv] {
    const Shape& shape = operands.shape;
    // cuBLAS is column-major, where a LayoutRight product is C' = B' A'.
    const bool left = shape.layout == "left";
    const Stored& first = left ? operands.a : operands.b;
    const Stored& second = left ? operands.b : operands.a;
    const auto leading = [left](const Stored& x) {
      return static_cast<int>(left ? x.rows : x.cols);
    };
    const auto stride = [](const Stored& x) { return x.count == 1 ? 0 : x.rows * x.cols; };
    const auto multiply = [&](auto gemv, auto gemm, auto batched, auto alpha,
                              decltype(alpha) beta) {
      using Scalar = decltype(alpha);
      const auto call = [&](auto routine, auto... arguments) {
        check(routine(cublas_handle(), cublas_mode(shape.op[left ? 0 : 1]),
                      cublas_mode(shape.op[left ? 1 : 0]),
                      static_cast<int>(left ? shape.m : shape.n),
                      static_cast<int>(left ? shape.n : shape.m), static_cast<int>(shape.k), &alpha,
                      first.data<Scalar>(), leading(first), arguments...));
      };
      const Stored& c = operands.c;
      if (is_gemv) {
        const Stored& a = operands.a;
        const char letter = left ? shape.op[0] : shape.op[0] == 'N' ? 'T' : 'N';
        return check(gemv(cublas_handle(), cublas_mode(letter), leading(a),
                          static_cast<int>(left ? a.cols : a.rows), &alpha, a.data<Scalar>(),
                          leading(a), operands.b.data<Scalar>(), 1, &beta, c.data<Scalar>(), 1));
      }
      if (shape.batch == 1)
        return call(gemm, second.data<Scalar>(), leading(second), &beta, c.data<Scalar>(),
                    leading(c));
      call(batched, stride(first), second.data<Scalar>(), leading(second), stride(second), &beta,
           c.data<Scalar>(), leading(c), stride(c), static_cast<int>(shape.batch));
    };
    const auto beta = static_cast<float>(shape.beta);
    if (is_complex(shape)) {
      is_double(shape) ? multiply(cublasZgemv, cublasZgemm, cublasZgemmStridedBatched,
                                  cuDoubleComplex{1, 0}, {shape.beta, 0})
                       : multiply(cublasCgemv, cublasCgemm, cublasCgemmStridedBatched,
                                  cuComplex{1, 0}, {beta, 0});
    } else {
      is_double(shape)
          ? multiply(cublasDgemv, cublasDgemm, cublasDgemmStridedBatched, 1.0, shape.beta)
          : multiply(cublasSgemv, cublasSgemm, cublasSgemmStridedBatched, 1.0F, beta);
    }
  };
}

PeerCall cublas_half_call(const Operands& given) {
  const Operands stored = given.as_stored();
  const Operands operands = stored.as_one_product().value_or(stored);
  if (!has_strided_call(operands.shape)) return {};
  const auto type_of = [](ScalarKind kind) {
    return kind == ScalarKind::float16 ? CUDA_R_16F : is_16_bit(kind) ? CUDA_R_16BF : CUDA_R_32F;
  };
  const Kinds kinds = kinds_in(given.shape.type);
  const Call timed = [operands, inputs = type_of(kinds.a), output = type_of(kinds.c)] {
    const Shape& shape = operands.shape;
    const bool left = shape.layout == "left";
    const Stored& x = left ? operands.a : operands.b;
    const Stored& y = left ? operands.b : operands.a;
    const Stored& c = operands.c;
    const auto leading = [left](const Stored& z) {
      return static_cast<int>(left ? z.rows : z.cols);
    };
    const auto stride = [](const Stored& z) { return z.count == 1 ? 0 : z.rows * z.cols; };
    const float alpha = 1;
    const auto beta = static_cast<float>(shape.beta);
    const auto call = [&](auto routine, auto... arguments) {
      check(routine(cublas_handle(), cublas_mode(shape.op[left ? 0 : 1]),
                    cublas_mode(shape.op[left ? 1 : 0]), leading(c),
                    static_cast<int>(left ? c.cols : c.rows), static_cast<int>(shape.k), &alpha,
                    x.bytes.data(), inputs, leading(x), arguments..., CUBLAS_COMPUTE_32F,
                    CUBLAS_GEMM_DEFAULT));
    };
    if (shape.batch == 1) {
      return call([](auto... all) { return cublasGemmEx(all...); }, y.bytes.data(), inputs,
                  leading(y), &beta, c.bytes.data(), output, leading(c));
    }
    call([](auto... all) { return cublasGemmStridedBatchedEx(all...); }, stride(x), y.bytes.data(),
         inputs, leading(y), stride(y), &beta, c.bytes.data(), output, leading(c), stride(c),
         static_cast<int>(shape.batch));
  };
  const Call checked = [timed, &given] {
    timed();
    given.take_c();
  };
  return {checked, timed, ""};
}

double measure_bf16_rate() {
  constexpr int side = 8192;
  constexpr int size = side * side;
  const Kokkos::View<std::uint16_t*> matrices("BF16 matrices", 3 * size);
  std::uint16_t* data = matrices.data();
  Kokkos::parallel_for("oblong_bench::fill_bf16", 2 * size, FillBf16{data});
  const float alpha = 1;
  const float beta = 0;
  const double seconds = time_alone([&] {
    check(cublasGemmEx(cublas_handle(), CUBLAS_OP_T, CUBLAS_OP_N, side, side, side, &alpha, data,
                       CUDA_R_16BF, side, data + size, CUDA_R_16BF, side, &beta, data + 2 * size,
                       CUDA_R_16BF, side, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  });
  return 2.0 * side * size / seconds;
}

}  // namespace oblong::bench

#else

namespace oblong::bench {

std::string cublas_version() { return ""; }
Call cublas_gemm(const Operands& /*operands*/) { return {}; }
PeerCall cublas_half_call(const Operands& /*operands*/) { return {}; }
double measure_bf16_rate() { return 0; }

}  // namespace oblong::bench

#endif
