from spack.package import Package, Prefix, Spec, install, license, mkdirp, version


class FastCppCsvParser(Package):
    """A CSV reader in one C++ header. oblong_bench needs it, and Spack's packages lack one."""

    homepage = "https://github.com/ben-strasser/fast-cpp-csv-parser"
    git = "https://github.com/ben-strasser/fast-cpp-csv-parser.git"

    license("BSD-3-Clause")

    # It has no releases, so the version is the start of the commit.
    version("0.75600d0", commit="75600d0b77448e6c410893830df0aec1dbacf8e3")

    def install(self, spec: Spec, prefix: Prefix) -> None:
        mkdirp(prefix.include)
        install("csv.h", prefix.include)
