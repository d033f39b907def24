// The names that the manual's samples take as given. The samples are linked, but never run.
#pragma once

#include <Kokkos_Core.hpp>
#include <iostream>
#include <vector>

inline Kokkos::DefaultExecutionSpace exec;
inline Kokkos::View<double**> A, B, C, G, H, Q, R, U, V, W;
inline Kokkos::View<int> status;
inline Kokkos::View<double*> x, y;
inline Kokkos::View<double***> X, Y, Z;
inline std::vector<Kokkos::View<double**>> As, Bs, Cs;
inline double alpha, beta;
inline int mode;
