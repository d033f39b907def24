// What the tuned kernels make of a VariableBatch: one strided batch if it is one, and tiles.
#pragma once

#include <oblong/detail/variable.hpp>
#include <vector>

namespace oblong::detail {

/// The sides of a warp's tile and of a team's. A host's tiles are those of a team.
inline constexpr int warp_tile_side = 16, team_tile_side = 64;

/// Of valid products.
StridedBatch as_strided_batch(char mode_a, char mode_b, const Span<ProductRef>& products,
                              std::size_t element_bytes);

/// Fills `tiles`, and points `batch` at them. It leaves both alone if the kernels cannot take some
/// product.
void cut_into_tiles(const std::vector<Entry>& entries, const VariableKernels& kernels,
                    std::vector<VariableTile>& tiles, TunedBatch& batch);

}  // namespace oblong::detail
