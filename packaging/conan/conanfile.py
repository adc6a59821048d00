"""The Conan recipe. It packages the headers of the checkout that it lies in."""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy


class Polymul(ConanFile):  # type: ignore[misc]
    name = "polymul"
    description = "Constant-time polynomial multiplication in any ring Z_q[x]/(f)"
    license = "MIT"
    package_type = "header-library"
    settings = "compiler"
    implements = ("auto_header_only",)
    no_copy_source = True

    def _root(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        header = (self._root() / "include/polymul/version.hpp").read_text("utf-8")
        self.version = ".".join(re.findall(r"#define POLYMUL_VERSION_[A-Z]+ (\d+)", header))

    def export_sources(self) -> None:
        for pattern in ("include/*", "LICENSE"):
            copy(self, pattern, self._root(), self.export_sources_folder)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package(self) -> None:
        copy(self, "include/*", self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
