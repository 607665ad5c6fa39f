"""What is special in the rows of HVX instructions. Words of its own in vector_instructions.txt:
  alone      it has no inputs: MC's are its result
  gathers    it gains a last input, the address at which the same packet stores what it fetches
"""

from __future__ import annotations

import re

from ...generator.instructions import Facts, Instruction, Operand

NEW_VALUE, CURRENT, TEMPORARY, STREAMING = 4, 1, 2, 8
# MC's tables do not say which instructions need each kind of floating point. The first match counts.
FLOATING_FEATURES = {
    "hvx_ieee": r"V6_v(cvt|fm|fneg|assign_fp|dmpy_sf|abs_(f8|hf|sf)|(max|min)_bf|(add|sub|mpy)_[hs]f_([hsb]f|f8))",
    "hvx_qfloat": r"V6_(\w+_qf|v(add|sub|max|min|ilog2|mpy_rt)_[hs]f|veq[hs]f|vgtbf)",
}


def complete(instruction: Instruction, facts: Facts) -> None:
    name, words = instruction.variants[0], instruction.words
    floating = [feature for feature, pattern in FLOATING_FEATURES.items() if re.match(pattern, name)]
    words["needs"] = ",".join((instruction.listed("needs") or ["hvx_v60"]) + floating[:1])
    traits = ["VECTOR_ACCESS"] * bool(re.match("V6_v[LS]32", name)) + ["LONE_STORE"] * ("store" in words)
    words["traits"] = ",".join(instruction.listed("traits") + traits + ["ALONE", "GATHERS"] * ("gathers" in words))
    if "alone" in words:
        del instruction.operands[1:]
        instruction.layout = "0" * len(instruction.layout)
    if "gathers" in words:
        instruction.operands.append(Operand("REGISTER", "CLASS_WORD"))
    forms = {NEW_VALUE: name.replace("vS32b_", "vS32b_new_"), CURRENT: name.replace("vL32b_", "vL32b_cur_"),
             TEMPORARY: name.replace("vL32b_", "vL32b_tmp_")}
    if "pred" not in name:
        instruction.variants.update({bits: form for bits, form in forms.items() if form != name and form in facts})
    streaming = {bits | STREAMING: form.replace("32b_", "32b_nt_") for bits, form in instruction.variants.items()}
    instruction.variants.update({bits: form for bits, form in streaming.items() if "32b_" in form and form in facts})
