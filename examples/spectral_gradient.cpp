// The gradient of a field on a mesh of spectral elements, by sum factorisation: the matrix that
// differentiates along a line of nodes is applied to each of an element's three indices in turn.
// The field is a polynomial that the elements hold exactly, so the result is checked against its
// derivative.
//
// spectral_gradient [elements along a side of the cube] [nodes along a side of an element]
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <oblong/mode_product.hpp>
#include <utility>
#include <vector>

// Indexed by element and by the node along x, y and z.
using Field = Kokkos::View<double****>;

// The Legendre polynomials of this degree and the one before.
std::pair<double, double> legendre(int degree, double x) {
  double earlier = 1;
  double value = x;
  for (int n = 2; n <= degree; ++n)
    earlier = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * earlier) / n);
  return {value, earlier};
}

// Gauss-Lobatto-Legendre nodes in [-1, 1], by Newton's method from Chebyshev's.
std::vector<double> lobatto_nodes(int count) {
  std::vector<double> nodes(count);
  for (int i = 0; i < count; ++i) {
    double& x = nodes[i];
    x = -std::cos(M_PI * i / (count - 1));
    for (int step = 0; step < 50; ++step) {
      const auto [value, earlier] = legendre(count - 1, x);
      x -= (x * value - earlier) / (count * value);
    }
  }
  return nodes;
}

// Row i gives the derivative at node i.
Kokkos::View<double**> differentiation_matrix(const std::vector<double>& nodes) {
  const auto count = static_cast<int>(nodes.size());
  Kokkos::View<double**> matrix("D", count, count);
  const auto host = Kokkos::create_mirror_view(matrix);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j) {
      if (j == i) continue;
      host(i, j) = legendre(count - 1, nodes[i]).first / legendre(count - 1, nodes[j]).first /
                   (nodes[i] - nodes[j]);
      // A constant has no slope.
      host(i, i) -= host(i, j);
    }
  }
  Kokkos::deep_copy(matrix, host);
  return matrix;
}

// The unit cube, and on it u = ((1 + x + 2y + 3z) / 7)^degree.
struct Mesh {
  int side, count;
  Kokkos::View<double*> nodes;

  [[nodiscard]] int elements() const { return side * side * side; }
  [[nodiscard]] KOKKOS_FUNCTION double base(int element, int i, int j, int k) const {
    const auto position = [&](int cell, int node) { return (cell + (nodes(node) + 1) / 2) / side; };
    return (1 + position(element % side, i) + 2 * position(element / side % side, j) +
            3 * position(element / side / side, k)) /
           7;
  }
};

auto all_nodes(const Mesh& mesh) {
  return Kokkos::MDRangePolicy<Kokkos::Rank<4>>(
      {0, 0, 0, 0}, {mesh.elements(), mesh.count, mesh.count, mesh.count});
}

Field new_field(const std::string& label, const Mesh& mesh) {
  return Field(label, mesh.elements(), mesh.count, mesh.count, mesh.count);
}

Field polynomial(const Mesh& mesh) {
  Field u = new_field("u", mesh);
  Kokkos::parallel_for(
      "polynomial", all_nodes(mesh), KOKKOS_LAMBDA(int e, int i, int j, int k) {
        u(e, i, j, k) = pow(mesh.base(e, i, j, k), mesh.count - 1.0);
      });
  return u;
}

double largest_error(const Mesh& mesh, const Field& derivative, int axis) {
  double largest = 0;
  Kokkos::parallel_reduce(
      "error", all_nodes(mesh),
      KOKKOS_LAMBDA(int e, int i, int j, int k, double& so_far) {
        const double degree = mesh.count - 1;
        const double exact = degree * pow(mesh.base(e, i, j, k), degree - 1) * (axis + 1) / 7;
        const double error = fabs(derivative(e, i, j, k) - exact);
        if (error > so_far) so_far = error;
        if (!(error >= 0)) so_far = INFINITY;
      },
      Kokkos::Max<double>(largest));
  return largest;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int side = argc > 1 ? std::atoi(argv[1]) : 32;
  const int count = argc > 2 ? std::atoi(argv[2]) : 8;
  if (side < 1 || side > 1000 || count < 2 || count > 32) {
    std::cerr << "usage: spectral_gradient [elements along a side, 1 to 1000] [nodes, 2 to 32]\n";
    return 2;
  }
  const std::vector<double> nodes = lobatto_nodes(count);
  const Mesh mesh{side, count, Kokkos::View<double*>("nodes", count)};
  Kokkos::deep_copy(mesh.nodes,
                    Kokkos::View<const double*, Kokkos::HostSpace>(nodes.data(), count));
  const Kokkos::View<double**> D = differentiation_matrix(nodes);
  const Field u = polynomial(mesh);
  const Field gradient[] = {new_field("du/dx", mesh), new_field("du/dy", mesh),
                            new_field("du/dz", mesh)};

  // The first round prepares the device, and the second is timed.
  Kokkos::Timer timer;
  for (int round = 0; round < 2; ++round) {
    timer.reset();
    // An element is 1 / side long, and the nodes span 2.
    for (int axis = 0; axis < 3; ++axis)
      oblong::mode_product(axis + 1, "N", 2.0 * side, u, D, 0, gradient[axis]);
    Kokkos::fence();
  }
  const double seconds = timer.seconds();

  double error = 0;
  for (int axis = 0; axis < 3; ++axis)
    error = std::max(error, largest_error(mesh, gradient[axis], axis));
  std::cout << mesh.elements() << " elements of degree " << count - 1 << ": " << seconds * 1e3
            << " ms, largest error " << error << '\n';
  // The matrix's norm grows as the square of the degree.
  return error < 1e-14 * side * count * count ? 0 : 1;
}
