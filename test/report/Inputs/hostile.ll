; Names with markup, quotes, controls, a change of direction, and bytes that are not UTF-8.
source_filename = "</title><script>source</script>\1B[2J\0A\FF.c"

@"<u>table\1B" = external global [4000 x i32]

define i32 @"<script>f</script>&amp;'\22\5C\1B[31m\0A\C2\9B\E2\80\AE\C0\80\ED\A0\80\C3\A9\E2\82"(i32 %n) !dbg !3 {
entry:
  br label %"<img src=x>\07: #"

"<img src=x>\07: #":
  %"<i>\1B" = phi i32 [ 0, %entry ], [ %next, %"<img src=x>\07: #" ]
  %sum = phi i32 [ %n, %entry ], [ %"--><svg>\0D", %"<img src=x>\07: #" ]
  %at = getelementptr i32, ptr @"<u>table\1B", i32 %"<i>\1B"
  %value = load i32, ptr %at, !dbg !6
  %"--><svg>\0D" = mul i32 %sum, %value, !dbg !5
  %next = add i32 %"<i>\1B", 1
  %done = icmp eq i32 %next, 4000
  br i1 %done, label %exit, label %"<img src=x>\07: #", !dbg !5, !llvm.loop !9

exit:
  ret i32 %"--><svg>\0D"
}

define void @null(ptr %p) {
entry:
  br label %loop

loop:
  store volatile i32 0, ptr %p
  br label %loop
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "<iframe>'\22 }, \1B]0;x\07\0A...\0A\FE.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 7, column: 3, scope: !3)
!6 = !DILocation(line: 9, column: 1, scope: !7)
!7 = !DILexicalBlockFile(scope: !3, file: !8, discriminator: 0)
!8 = !DIFile(filename: "<embed>\1B.h", directory: "")
!9 = distinct !{!9, !5, !10}
!10 = !{!"llvm.loop.pipeline.initiationinterval", i32 1}
