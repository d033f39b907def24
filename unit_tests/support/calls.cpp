#include "support/calls.hpp"

#include <oblong/oblong.hpp>

#include "support/views.hpp"

namespace oblong::test {
namespace {

template <class Scalar, class Space>
void gram_on(char mode, Value alpha, const Matrix& a, Value beta, Matrix& c,
             const Options& options) {
  using Cells = Copy<Scalar, Space>;
  const Cells A(a, Cells::input);
  Cells C(c, Cells::output);
  gram(&mode, from_value<Scalar>(alpha), A.stored(a, mode), from_value<Scalar>(beta),
       C.stored(c, 'N'), options);
  C.copy_back(c);
}

template <class Scalar, class Space>
void in_place_on(char mode, Value alpha, Matrix& v, const Matrix& q, const Options& options) {
  using Cells = Copy<Scalar, Space>;
  Cells V(v, Cells::output);
  const Cells Q(q, Cells::input);
  multiply_in_place(&mode, from_value<Scalar>(alpha), V.stored(v, 'N'), Q.stored(q, mode), options);
  V.copy_back(v);
}

template <class Scalar, class Space>
void call(const std::string& modes, Value alpha, const Matrix& a, const Matrix& b, Value beta,
          Matrix& c, const Options& options) {
  using Cells = Copy<Scalar, Space>;
  const Cells A(a, Cells::input);
  const Cells B(b, Cells::input);
  Cells C(c, Cells::output);
  gemm(modes.data(), modes.data() + 1, from_value<Scalar>(alpha), A.stored(a, modes[0]),
       B.stored(b, modes[1]), from_value<Scalar>(beta), C.stored(c, 'N'), options);
  C.copy_back(c);
}

}  // namespace

Matrix call_gram(ScalarKind scalar, bool on_host, char mode, Value alpha, const Matrix& a,
                 Value beta, Matrix c, const Options& options) {
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    (on_host ? gram_on<Scalar, Host> : gram_on<Scalar, Device>)(mode, alpha, a, beta, c, options);
  });
  return c;
}

Matrix call_in_place(ScalarKind scalar, bool on_host, char mode, Value alpha, Matrix v,
                     const Matrix& q, const Options& options) {
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    (on_host ? in_place_on<Scalar, Host> : in_place_on<Scalar, Device>)(mode, alpha, v, q, options);
  });
  return v;
}

Matrix call_gemm(ScalarKind scalar, bool on_host, const std::string& modes, Value alpha,
                 const Matrix& a, const Matrix& b, Value beta, Matrix c, const Options& options) {
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    (on_host ? call<Scalar, Host> : call<Scalar, Device>)(modes, alpha, a, b, beta, c, options);
  });
  return c;
}

}  // namespace oblong::test
