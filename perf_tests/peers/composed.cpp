#include "peers/composed.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "measure/clock.hpp"

namespace oblong::bench {
namespace {

// Gives the routines a shape's matrices. They see one in LayoutRight as its transpose.
class Library {
 public:
  Library(Routines routines, const Shape& shape)
      : routines_(std::move(routines)),
        left_(shape.layout == "left"),
        scalar_bytes_(scalar_bytes(shape)) {}

  // C = alpha op(A) B + beta C, in C's rows from `first_row` on.
  void gemm(char mode, double alpha, const Stored& a, const Stored& b, double beta, const Stored& c,
            Index first_row = 0) const {
    const ColumnMajor part = rows_of(c, first_row, mode == 'N' ? a.rows : a.cols);
    left_ ? routines_.gemm(mode, 'N', alpha, whole(a), whole(b), beta, part)
          : routines_.gemm('N', mode, alpha, whole(b), whole(a), beta, part);
  }
  // Leaves R in the upper triangle of G = R^H R.
  void factorise(const Stored& g, int* info) const { routines_.potrf(left_, whole(g), info); }
  // W = W R^-1.
  void divide(const Stored& w, const Stored& r) const { routines_.trsm(left_, whole(r), whole(w)); }

 private:
  [[nodiscard]] ColumnMajor rows_of(const Stored& x, Index first, Index count) const {
    const auto rows = static_cast<int>(count);
    const auto cols = static_cast<int>(x.cols);
    char* data = x.bytes.data() + first * (left_ ? 1 : x.cols) * scalar_bytes_;
    return left_ ? ColumnMajor{data, rows, cols, static_cast<int>(x.rows)}
                 : ColumnMajor{data, cols, rows, cols};
  }
  [[nodiscard]] ColumnMajor whole(const Stored& x) const { return rows_of(x, 0, x.rows); }

  Routines routines_;
  bool left_;
  int scalar_bytes_;
};

// A gemm cannot overwrite its input, so the new W is made in a spare block.
PeerCall update(const BlockOperands& operands, const Library& library) {
  const Stored spare = allocate_matrix("spare", operands.shape, operands.w.rows, operands.w.cols);
  const Call call = [&operands, library, spare] {
    const Stored& v = operands.v;
    const Stored& w = operands.w;
    library.gemm('N', 1, w, operands.r, 0, spare);
    if (v.cols > 0) library.gemm('N', 1, v, operands.c, 1, spare);
    Kokkos::deep_copy(Space(), w.bytes, spare.bytes);
    if (operands.g.rows == 0) return;
    if (v.cols > 0) library.gemm('C', 1, v, w, 0, operands.g);
    library.gemm('C', 1, w, w, 0, operands.g, v.cols);
  };
  return {call, call, ""};
}

// What a round of Gram-Schmidt and Cholesky QR finds: the old W is V C + W R.
struct Round {
  Stored c, r;
  Kokkos::View<int> info;

  explicit Round(const Shape& shape)
      : c(allocate_matrix("C of a round", shape, shape.k, shape.n)),
        r(allocate_matrix("R of a round", shape, shape.n, shape.n)),
        info("info") {}
};
using Rounds = std::array<Round, 2>;

// C = C1 + C2 R1 and R = R2 R1, on the host.
template <class Scalar, class Layout>
void join_as(const Rounds& both, const BlockOperands& operands) {
  const auto to_host = [](const Stored& x) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x.as<Scalar, Layout>());
  };
  const auto c1 = to_host(both[0].c);
  const auto r1 = to_host(both[0].r);
  const auto c2 = to_host(both[1].c);
  const auto r2 = to_host(both[1].r);
  const auto c = to_host(operands.c);
  const auto r = to_host(operands.r);
  Kokkos::deep_copy(c, c1);
  Kokkos::deep_copy(r, Scalar(0));
  for (Index col = 0; col < operands.r.cols; ++col) {
    for (Index p = 0; p <= col; ++p) {
      for (Index row = 0; row < operands.c.rows; ++row) c(row, col) += c2(row, p) * r1(p, col);
      for (Index row = 0; row <= p; ++row) r(row, col) += r2(row, p) * r1(p, col);
    }
  }
  Kokkos::deep_copy(operands.c.as<Scalar, Layout>(), c);
  Kokkos::deep_copy(operands.r.as<Scalar, Layout>(), r);
}

void join(const Rounds& both, const BlockOperands& operands) {
  with_scalar(operands.shape, [&](auto zero) {
    with_layout(operands.shape,
                [&](auto layout) { join_as<decltype(zero), decltype(layout)>(both, operands); });
  });
  int status = 0;
  Kokkos::deep_copy(status, both[0].info);
  if (status == 0) Kokkos::deep_copy(status, both[1].info);
  Kokkos::deep_copy(operands.status, status);
}

// Only the check joins the rounds' factors, so the peer is not charged for that.
PeerCall two_rounds(const BlockOperands& operands, const Library& library) {
  const Rounds both{Round(operands.shape), Round(operands.shape)};
  const Call timed = [&operands, library, both] {
    const Stored& v = operands.v;
    const Stored& w = operands.w;
    for (const Round& round : both) {
      if (v.cols > 0) {
        library.gemm('C', 1, v, w, 0, round.c);
        library.gemm('N', -1, v, round.c, 1, w);
      }
      library.gemm('C', 1, w, w, 0, round.r);
      library.factorise(round.r, round.info.data());
      library.divide(w, round.r);
    }
  };
  const Call checked = [&operands, timed, both] {
    timed();
    join(both, operands);
  };
  return {checked, timed, ""};
}

}  // namespace

bool has_potrf() {
#if defined(OBLONG_HAS_CUSOLVER) || defined(OBLONG_HAS_OPENBLAS_LAPACK)
  return true;
#else
  return false;
#endif
}

PeerCall composed(const BlockOperands& operands, const Routines& routines) {
  const Shape& shape = operands.shape;
  if (std::max(shape.m, shape.k + shape.n) > std::numeric_limits<int>::max())
    return {{}, {}, "takes no extents this large"};
  if (shape.call != "orthonormalize") return update(operands, Library(routines, shape));
  if (!routines.potrf) return {{}, {}, std::string("has no ") + routines.lapack + " in this build"};
  return two_rounds(operands, Library(routines, shape));
}

}  // namespace oblong::bench
