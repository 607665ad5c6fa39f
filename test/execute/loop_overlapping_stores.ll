; A loop loads a pair, stores it back reversed, and then stores a word over half of it. Only the first store uses
; the loaded value, so nothing but memory order keeps the second from overtaking both.
; RUN: %run --levels 0:0,2:2 %switches %s --clang %S/Inputs/overlapping_stores.c
;
; On Hexagon the reversal is also written as the target's intrinsic.
; RUN: sed 's/llvm.bitreverse.i64/llvm.hexagon.S2.brevp/' %s > %t.ll
; RUN: %run --lane hexagon --lane hexagon-v55 --levels 0:0,2:2 %switches %t.ll --clang %S/Inputs/overlapping_stores.c

declare i64 @llvm.bitreverse.i64(i64)

define void @high_half(ptr %pairs, i32 %count, i32 %offset) {
entry:
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = getelementptr inbounds i64, ptr %pairs, i32 %i
  %old = load i64, ptr %pair, align 8
  %reversed = call i64 @llvm.bitreverse.i64(i64 %old)
  store i64 %reversed, ptr %pair, align 8
  %word = getelementptr inbounds i32, ptr %pair, i32 1
  store i32 %i, ptr %word, align 4
  %next = add nuw nsw i32 %i, 1
  %last = icmp eq i32 %next, %count
  br i1 %last, label %done, label %loop

done:
  ret void
}

; The word lands on the pair that the next iteration loads.
define void @next_pair(ptr %pairs, i32 %count, i32 %offset) {
entry:
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = getelementptr inbounds i64, ptr %pairs, i32 %i
  %old = load i64, ptr %pair, align 8
  %reversed = call i64 @llvm.bitreverse.i64(i64 %old)
  store i64 %reversed, ptr %pair, align 8
  %word = getelementptr inbounds i32, ptr %pair, i32 2
  store i32 %i, ptr %word, align 4
  %next = add nuw nsw i32 %i, 1
  %last = icmp eq i32 %next, %count
  br i1 %last, label %done, label %loop

done:
  ret void
}

define void @any_word(ptr %pairs, i32 %count, i32 %offset) {
entry:
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = getelementptr inbounds i64, ptr %pairs, i32 %i
  %old = load i64, ptr %pair, align 8
  %reversed = call i64 @llvm.bitreverse.i64(i64 %old)
  store i64 %reversed, ptr %pair, align 8
  %word = getelementptr inbounds i32, ptr %pair, i32 %offset
  store i32 %i, ptr %word, align 4
  %next = add nuw nsw i32 %i, 1
  %last = icmp eq i32 %next, %count
  br i1 %last, label %done, label %loop

done:
  ret void
}

define void @two_trips(ptr %pairs, i32 %count, i32 %offset) {
entry:
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = getelementptr inbounds i64, ptr %pairs, i32 %i
  %old = load i64, ptr %pair, align 8
  %reversed = call i64 @llvm.bitreverse.i64(i64 %old)
  store i64 %reversed, ptr %pair, align 8
  %word = getelementptr inbounds i32, ptr %pair, i32 1
  store i32 %i, ptr %word, align 4
  %next = add nuw nsw i32 %i, 1
  %last = icmp eq i32 %next, 2
  br i1 %last, label %done, label %loop

done:
  ret void
}
