// The generic kernel for a GPU and a C that is a line or two, or tiny. Nothing is read often enough
// to be worth staging, so each element is a dot product, whose k is partitioned among some threads.
#pragma once

#include <oblong/detail/generic.hpp>

namespace oblong::detail {

template <class Sum, class A, class B, class C>
struct GenericDots {
  static constexpr int teams_per_multiprocessor = sizeof(Sum) > 8 ? 2 : 4;
  static constexpr int cells = generic_threads;

  Generic<Sum, A, B, C> kernel;

  template <class Member>
  KOKKOS_FUNCTION void multiply(const Member& team, int number) const {
    const Lowered& product = kernel.job.product;
    const Index m = product.shape.m;
    const Index n = product.shape.n;
    const int k_partitions = kernel.job.k_partitions;
    const int elements = generic_threads / k_partitions;
    const int groups = kernel.job.teams / kernel.job.slices;
    const int slice = number / groups;
    // Neighbouring threads take neighbours in the longer operand.
    const bool along_k = (m >= n ? product.a : product.b).k_stride == 1;
    const int rank = team.team_rank();
    const int partition = along_k ? rank % k_partitions : rank / elements;
    const Index element =
        Index{number % groups} * elements + (along_k ? rank / k_partitions : rank % elements);
    const bool inside = element < m * n;
    const Index longer = m >= n ? m : n;
    const Index line = element < longer ? 0 : element / longer;
    const Index row = m >= n ? element - line * m : line;
    const Index col = m >= n ? line : element - line * n;

    // A batch's loads come before its additions, so that their latencies overlap.
    constexpr int batch = 8;
    const Index first = kernel.first_k(slice) + partition;
    const Index end = inside ? kernel.first_k(slice + 1) : 0;
    const Index step = Index{batch} * k_partitions;
    Total<Sum> total{};
    for (Index p = first; p < end; p += step) {
      Sum x[batch];
      Sum y[batch];
      for (int i = 0; i < batch; ++i) {
        const bool wanted = Index{i} * k_partitions < end - p;
        x[i] = wanted ? load_as<Sum, A>(product.a, row, p + Index{i} * k_partitions) : Sum{};
        y[i] = wanted ? load_as<Sum, B>(product.b, col, p + Index{i} * k_partitions) : Sum{};
      }
      Sum sum{};
      for (int i = 0; i < batch; ++i) multiply_add(sum, x[i], y[i]);
      total += convert<Total<Sum>>(sum);
    }
    Sum sum = convert<Sum>(total);

    Sum* sums = shared_cells<Sum>(team, cells);
    for (int half = k_partitions / 2; half > 0; half /= 2) {
      if (partition >= half && partition < 2 * half) sums[rank] = sum;
      team.team_barrier();
      if (partition < half) sum += sums[rank + half * (along_k ? 1 : elements)];
    }
    if (inside && partition == 0) kernel.store(slice, row, col, sum);
  }
};

}  // namespace oblong::detail
