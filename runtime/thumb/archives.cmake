# Armv7-M code runs on every core that Lindy serves.
set(both -march=armv7-m -mno-unaligned-access -include runtime/thumb/attributes.h)
add_runtime(thumb-hard thumb --target=thumbv7m-none-eabihf -mfpu=fpv4-sp-d16 ${both})
add_runtime(thumb-soft thumb --target=thumbv7m-none-eabi -mfloat-abi=soft ${both})
