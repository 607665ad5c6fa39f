; Stores that are overwritten with and without a read between, and funnel shifts of pairs by constants.
; RUN: %run %s --levels 2:2
@word = global i32 0
@other = global i32 5
@alias = global ptr @word
@wide = global i64 u0x8123456789abcdef

define i32 @main() {
  %alias = load volatile ptr, ptr @alias
  %high = load volatile i64, ptr @wide
  store i32 1, ptr @word
  %apart = load i32, ptr @other
  store i32 2, ptr @word
  %through_alias = load i32, ptr %alias
  store i32 u0x300, ptr @word
  store i8 4, ptr @word
  %last = load volatile i32, ptr @word
  %some = add i32 %apart, %through_alias
  %sum = add i32 %some, %last
  %stores_right = icmp eq i32 %sum, u0x30b

  %low = xor i64 %high, -1
  %left = call i64 @llvm.fshl.i64(i64 %high, i64 %low, i64 68)
  %right = call i64 @llvm.fshr.i64(i64 %high, i64 %low, i64 36)
  %left_right = icmp eq i64 %left, u0x123456789abcdef7
  %right_right = icmp eq i64 %right, u0x789abcdef7edcba9
  %shifts_right = and i1 %left_right, %right_right
  %all = and i1 %stores_right, %shifts_right
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}
