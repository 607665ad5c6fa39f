; A pooled constant takes no name that the module has, whether or not that has been written yet.
; The globals are first given the names that the constants would have had.
; RUN: %mve %s -o - | sed -n 's/^\(\.Lconstant\.[0-9a-f]\{16\}\):/\1/p' > %t.names
; RUN: count 2 < %t.names
; RUN: awk '{ print "s/\\.Lconstant\\." (NR == 1 ? 0 : 3) "/" $0 "/" }' %t.names > %t.sed
; RUN: sed -f %t.sed %s > %t.ll
; RUN: %run %t.ll --lane mve --levels 2:0,2:2
; RUN: %run %t.ll --lane mve --via-assembly

@.Lconstant.0 = internal global i32 1
@.Lconstant.1 = internal global i32 20
@constant.2 = private global i32 300
@"\01.Lconstant.3" = internal global i32 4000

define <4 x i32> @pooled(<4 x i32> %lanes) noinline {
  %sum = add <4 x i32> %lanes, <i32 50000, i32 -77777, i32 123456, i32 9>
  %mixed = xor <4 x i32> %sum, <i32 0, i32 424242, i32 -5, i32 70001>
  ret <4 x i32> %mixed
}

define i32 @main() {
  %lanes = call <4 x i32> @pooled(<4 x i32> zeroinitializer)
  %lane = extractelement <4 x i32> %lanes, i32 0
  %a = load volatile i32, ptr @.Lconstant.0
  %b = load volatile i32, ptr @.Lconstant.1
  %c = load volatile i32, ptr @constant.2
  %d = load volatile i32, ptr @"\01.Lconstant.3"
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %all = add i32 %ab, %cd
  %total = add i32 %all, %lane
  %is_wrong = icmp ne i32 %total, 54321
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
