from pathlib import Path

from spack.package import (
    Executable,
    SkipTest,
    cache_extra_test_sources,
    conflicts,
    depends_on,
    filter_compiler_wrappers,
    join_path,
    license,
    requires,
    run_after,
    variant,
    version,
    when,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Oblong(CMakePackage, CudaPackage, ROCmPackage):
    """A drop-in for KokkosBlas::gemm that is fast on oblong matrices: a huge inner dimension, a
    tiny one, tall and skinny blocks, tensors times matrices."""

    # The checkout that this recipe lies in, so the two always belong together.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("Apache-2.0 WITH LLVM-exception")

    test_requires_compiler = True

    version("main", branch="main")

    variant("openmp", default=False, description="Run on Kokkos's OpenMP back end too")
    variant("mpi", default=False, description="Build oblong::mpi, and the benchmark for mpiexec")
    variant(
        "kokkos_kernels",
        default=False,
        description="Add the Kokkos Kernels whose gemm and gemv oblong::kokkos_kernels answers",
    )
    variant("shared", default=True, description="Build shared libraries")
    variant("perf_tests", default=False, description="Build and install oblong_bench")

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("mpi", when="+mpi")

    # oblong compiles for every back end of its Kokkos, so the GPUs must match both ways.
    depends_on("kokkos@4: ~cmake_lang")
    depends_on("kokkos~cuda", when="~cuda")
    depends_on("kokkos~rocm", when="~rocm")
    depends_on("kokkos+openmp", when="+openmp")
    requires(
        "^kokkos+shared",
        "^kokkos+pic",
        policy="any_of",
        when="+shared",
        msg="a shared oblong needs a Kokkos that is +shared or +pic",
    )

    conflicts("+cuda", when="+rocm", msg="Kokkos takes one kind of GPU")
    conflicts("cuda_arch=none", when="+cuda", msg="name the GPU, as in cuda_arch=90 for an H100")
    conflicts("amdgpu_target=none", when="+rocm", msg="name the GPU, as in amdgpu_target=gfx90a")
    depends_on("cuda@12.2:", when="+cuda")
    # The tensor-core kernels are written for nvcc.
    depends_on("kokkos+cuda+wrapper", when="+cuda")
    requires("^kokkos+cuda_lambda", when="+cuda ^kokkos@:4")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    # Kokkos Kernels has no variants for ROCm, and takes the target from its Kokkos.
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos+rocm amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")

    with when("+perf_tests"):
        depends_on("benchmark@1.7:")
        depends_on("cli11@2.1:", type="build")
        depends_on("fast-cpp-csv-parser", type="build")
        depends_on("iconv")

    for user in ("+kokkos_kernels", "+perf_tests"):
        depends_on("kokkos-kernels", when=user)
        depends_on("kokkos-kernels+openmp", when=f"{user}+openmp")
        for arch in CudaPackage.cuda_arch_values:
            depends_on(
                f"kokkos-kernels+cuda cuda_arch={arch}", when=f"{user}+cuda cuda_arch={arch}"
            )

    # These name the compiler, and Spack's wrapper of it works only within a build.
    filter_compiler_wrappers("oblong.pc", "oblong-mpi.pc", "oblong-kokkos-kernels.pc")

    # Annotations are quoted, since Spack runs on Python 3.6.
    def compiler_arguments(self) -> "list[str]":
        """What oblong and the programs that use it are configured with."""
        arguments = [self.define("Kokkos_ROOT", self.spec["kokkos"].prefix)]
        if self.spec.satisfies("+cuda"):
            wrapper = self.spec["kokkos"].prefix.bin.nvcc_wrapper
            arguments.append(self.define("CMAKE_CXX_COMPILER", wrapper))
        elif self.spec.satisfies("+rocm") and not (
            self.spec.satisfies("%cxx=clang") or self.spec.satisfies("%cxx=rocmcc")
        ):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        if self.spec.satisfies("+mpi"):
            arguments.append(self.define("MPI_CXX_COMPILER", self.spec["mpi"].mpicxx))
        return arguments

    def cmake_args(self) -> "list[str]":
        arguments = self.compiler_arguments() + [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("OBLONG_ENABLE_MPI", "mpi"),
            self.define_from_variant("OBLONG_ENABLE_PERF_TESTS", "perf_tests"),
        ]
        if "kokkos-kernels" in self.spec:
            arguments.append(self.define("KokkosKernels_ROOT", self.spec["kokkos-kernels"].prefix))
        if self.spec.satisfies("+perf_tests"):
            # One of the system's would be a dependency that Spack knows nothing of.
            arguments.append(self.define("CMAKE_DISABLE_FIND_PACKAGE_OpenBLAS", True))
        return arguments

    @run_after("install")
    def keep_examples(self) -> None:
        cache_extra_test_sources(self, ["examples"])

    def test_examples(self) -> None:
        """build and run the examples against the install"""
        source = join_path(self.test_suite.current_test_cache_dir, "examples")
        tools = self.spec["cmake"].prefix.bin
        cmake = Executable(tools.cmake)
        root = self.define("oblong_ROOT", self.prefix)
        cmake("-S", source, "-B", "build", root, *self.compiler_arguments())
        cmake("--build", "build")
        Executable(tools.ctest)("--test-dir", "build", "--output-on-failure", "--no-tests=error")

    def test_benchmark(self) -> None:
        """check and time one product with oblong_bench"""
        if self.spec.satisfies("~perf_tests"):
            raise SkipTest("oblong_bench needs +perf_tests")
        Executable(self.prefix.bin.oblong_bench)("--m", "32", "--n", "16", "--k", "100000")
