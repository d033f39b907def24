// The whole library, but for <oblong/mpi.hpp>.
#pragma once

#include <oblong/batched_gemm.hpp>
#include <oblong/error.hpp>
#include <oblong/explain.hpp>
#include <oblong/gemm.hpp>
#include <oblong/gemv.hpp>
#include <oblong/gram.hpp>
#include <oblong/mode_product.hpp>
#include <oblong/multiply_in_place.hpp>
#include <oblong/options.hpp>
#include <oblong/orthonormalize.hpp>
#include <oblong/team_gemm.hpp>
#include <oblong/update_and_project.hpp>
#include <oblong/variable_batch.hpp>
#include <oblong/version.hpp>
