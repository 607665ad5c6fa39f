define void @odd_lane_on(ptr align 2 %base, <2 x i16> %lanes) {
  %pointers = getelementptr i8, ptr %base, <2 x i32> <i32 0, i32 3>
  call void @llvm.masked.scatter(<2 x i16> %lanes, <2 x ptr> align 2 %pointers, <2 x i1> <i1 true, i1 true>)
  ret void
}

define void @odd_lane_off(ptr align 2 %base, <2 x i16> %lanes) {
  %pointers = getelementptr i8, ptr %base, <2 x i32> <i32 0, i32 3>
  call void @llvm.masked.scatter(<2 x i16> %lanes, <2 x ptr> align 2 %pointers, <2 x i1> <i1 true, i1 false>)
  ret void
}

define <8 x i16> @at_least_steps(i16 %count, <8 x i16> %on, <8 x i16> %off) {
  %few = and i16 %count, 15
  %first = insertelement <8 x i16> poison, i16 %few, i32 0
  %all = shufflevector <8 x i16> %first, <8 x i16> poison, <8 x i32> zeroinitializer
  %mask = icmp uge <8 x i16> %all, <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>
  %chosen = select <8 x i1> %mask, <8 x i16> %on, <8 x i16> %off
  ret <8 x i16> %chosen
}
