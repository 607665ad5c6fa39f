#!/bin/sh
# examples.sh BUILD: packs that build, unpacks it outside the checkout, and builds and runs the examples from there.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() { "$@" > log 2>&1 || { cat log >&2; exit 1; }; }

quietly cpack --config "$1/CPackConfig.cmake" -G TGZ -B "$work"
prefix="$work/my tools"
mkdir "$prefix"
tar -xzf lindy-*.tar.gz -C "$prefix" --strip-components=1
examples=$prefix/share/doc/lindy/examples

# build FOLDER EXAMPLE FLAG...
build() {
    folder=$1 example=$2
    shift 2
    quietly cmake -S "$examples/$example" -B "$folder" -G Ninja "$@"
    quietly cmake --build "$folder"
    if grep warning log >&2; then exit 1; fi
    echo "== $folder"
}

for linker in lld bfd; do
    build $linker firmware --toolchain "$prefix/share/lindy/cortex-m55.cmake" -DLINDY_LINKER=$linker
    llvm-readelf -p .comment $linker/firmware.elf | grep -o 'Linker: .*LLD' || echo "another linker"
    timeout 60 cmake --build $linker --target run 2>&1
done

build hexagon hexagon --toolchain "$prefix/share/lindy/hexagon.cmake"
timeout 60 cmake --build hexagon --target run

build cmake library -DCMAKE_PREFIX_PATH="$prefix"
cmake/embed

echo "== pkg-config"
flags=$(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs lindy)
eval "cc \"\$examples/library/embed.c\" $flags -o embed"
LD_LIBRARY_PATH="$prefix/lib" ./embed thumbv8.1m.main-none-eabi

echo "== commands"
"$prefix/bin/lindy" --version
"$prefix/bin/lindy-c++" --help
ls "$prefix/share/man/man1"
