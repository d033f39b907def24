// The whole library.
#pragma once

#include <oblong/error.hpp>
#include <oblong/explain.hpp>
#include <oblong/gemm.hpp>
#include <oblong/gram.hpp>
#include <oblong/multiply_in_place.hpp>
#include <oblong/options.hpp>
