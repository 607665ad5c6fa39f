set(both -mno-unaligned-access -include runtime/thumb/attributes.h)
add_runtime(thumb-hard thumb --target=thumbv8.1m.main-none-eabihf -march=armv8.1-m.main+fp+nolob ${both})
add_runtime(thumb-soft thumb --target=thumbv8.1m.main-none-eabi -march=armv8.1-m.main+nolob -mfloat-abi=soft ${both})
