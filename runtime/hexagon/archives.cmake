set(hexagon_RUNTIME_FLAGS -mcpu=hexagonv5) # for the modules that have no function to name a CPU
add_runtime(hexagon hexagon --target=hexagon-unknown-elf -mv5 -G0)
