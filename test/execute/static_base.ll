; Code and variables that are each found by themselves. R9 gets the base that the linker counts from.
; RUN: %run --lane thumb --lane m4 --levels 0:0,2:2 --variant=-relocation-model=rwpi --variant=-relocation-model=ropi-rwpi \
; RUN:     --variant='-relocation-model=ropi-rwpi -mattr=+no-movt' %s
@counter = global i32 5
@factors = constant [3 x i32] [i32 2, i32 3, i32 7]

define i32 @scaled(i32 %index) noinline {
  %place = getelementptr i32, ptr @factors, i32 %index
  %factor = load i32, ptr %place
  %count = load i32, ptr @counter
  %product = mul i32 %count, %factor
  store i32 %product, ptr @counter
  ret i32 %product
}

define i32 @main() {
  call void asm sideeffect "ldr r0, =counter\0Amovw r9, :lower16:counter(sbrel)\0Amovt r9, :upper16:counter(sbrel)\0Asub r9, r0, r9", "~{r0},~{memory}"()
  %first = call i32 @scaled(i32 1)
  %second = call i32 @scaled(i32 2)
  %wrong = icmp ne i32 %second, 105
  %status = zext i1 %wrong to i32
  ret i32 %status
}
