; Functions on which a careless comparison would fail or hang.

@count = internal global i32 5
@table = constant [2 x ptr] [ptr @count, ptr @rotate]
@outside = external global ptr

declare i32 @take(ptr, ptr)

define void @scale(ptr %to, ptr %from, i32 %n, float %by) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds float, ptr %from, i32 %i
  %target = getelementptr inbounds float, ptr %to, i32 %i
  %x = load float, ptr %source
  %product = fmul fast float %x, %by
  %sum = fadd fast float %product, %x
  store float %sum, ptr %target
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @endless() {
entry:
  br label %loop
loop:
  br label %loop
}

define i32 @over_wide(i32 %a) {
  %amount = or i32 %a, 32
  %shifted = shl i32 %a, %amount
  ret i32 %shifted
}

define i32 @by_zero(i32 %a) {
  %zero = sub i32 %a, %a
  %quotient = udiv i32 %a, %zero
  ret i32 %quotient
}

define i32 @wild(ptr %p) {
  %far = getelementptr i8, ptr %p, i32 -1073741824
  %x = load i32, ptr %far
  ret i32 %x
}

define i32 @undefined(i32 %a) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %x = load i32, ptr %slot
  %y = add nuw i32 %a, undef
  store i32 %y, ptr undef
  br i1 undef, label %loop, label %done
done:
  %sum = add i32 %x, %y
  ret i32 %sum
}

define ptr @addresses(ptr %p, ptr %callback) {
  %slot = alloca [3 x i32]
  store ptr %slot, ptr %p
  store ptr @shapes, ptr @outside
  %x = call i32 @take(ptr %slot, ptr @take)
  %y = call i32 %callback(i32 %x)
  %second = getelementptr ptr, ptr @table, i32 1
  %known = load ptr, ptr %second
  %z = call i32 %known(i32 %y, i32 3)
  store i32 %z, ptr @count
  ret ptr @table
}

; The over-wide shift is not chosen.
define internal i32 @rotate(i32 %a, i32 %n) {
  %amount = and i32 %n, 31
  %rest = sub i32 32, %amount
  %high = shl i32 %a, %amount
  %low = lshr i32 %a, %rest
  %both = or i32 %high, %low
  %none = icmp eq i32 %amount, 0
  %result = select i1 %none, i32 %a, i32 %both
  ret i32 %result
}

define { i3, double, <4 x i16> } @shapes({ i3, double } %pair, <4 x i16> %lanes) {
  %narrow = extractvalue { i3, double } %pair, 0
  %real = extractvalue { i3, double } %pair, 1
  %cube = mul i3 %narrow, 3
  %difference = fsub double %real, %real
  %squares = mul <4 x i16> %lanes, %lanes
  %one = insertvalue { i3, double, <4 x i16> } poison, i3 %cube, 0
  %two = insertvalue { i3, double, <4 x i16> } %one, double %difference, 1
  %three = insertvalue { i3, double, <4 x i16> } %two, <4 x i16> %squares, 2
  ret { i3, double, <4 x i16> } %three
}
