"""Writes each fcmp predicate as a value, a select and a branch, for float_compares.c."""

PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split()

TEMPLATE = """
define i32 @{predicate}_{type}({type} %a, {type} %b) {{
  %value = fcmp {predicate} {type} %a, %b
  %value32 = zext i1 %value to i32
  call void @note(i32 %value32)
  %zero = fcmp {predicate} {type} %a, 0.0
  %zero32 = select i1 %zero, i32 70000, i32 -5
  call void @note(i32 %zero32)
  %choose = fcmp {predicate} {type} %b, 1.0
  %chosen = select i1 %choose, {type} %a, {type} %b
  %branch = fcmp {predicate} {type} %b, %chosen
  br i1 %branch, label %yes, label %no
yes:
  call void @note(i32 2)
  ret i32 3
no:
  ret i32 4
}}"""

print("declare void @note(i32)")
for predicate in PREDICATES:
    for each_type in ("float", "double"):
        print(TEMPLATE.format(predicate=predicate, type=each_type))
