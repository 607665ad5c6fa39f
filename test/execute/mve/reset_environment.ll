; FPSCR also holds the lane size of tail predication, which a reset of the floating environment must leave switched off.
; RUN: %run %s --lane mve --levels 2:0,2:2

@lanes = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>

define i32 @main() {
  call void @llvm.reset.fpenv()
  call void asm sideeffect "mov lr, #0", "~{lr}"()
  %lanes = load volatile <4 x i32>, ptr @lanes
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %lanes)
  %status = sub i32 %sum, 10
  ret i32 %status
}
