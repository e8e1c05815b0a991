"""Plain reference counts for the arrays and lists of compiled code.

Numba's are atomic calls, in case threads share an array. A game is played by one thread, and a
strategy that passes arrays between its functions would spend much of its time on them.
"""

from typing import Any

import llvmlite.binding as llvm

_SOURCE = """
declare void @NRT_MemInfo_call_dtor(ptr)

define linkonce_odr void @seqsim.NRT_incref(ptr %memory) alwaysinline {
  %is_constant = icmp eq ptr %memory, null
  br i1 %is_constant, label %done, label %count
count:
  %before = load i64, ptr %memory, !tbaa !2
  %after = add i64 %before, 1
  store i64 %after, ptr %memory, !tbaa !2
  br label %done
done:
  ret void
}

define linkonce_odr void @seqsim.NRT_decref(ptr %memory) alwaysinline {
  %is_constant = icmp eq ptr %memory, null
  br i1 %is_constant, label %done, label %count
count:
  %before = load i64, ptr %memory, !tbaa !2
  %after = sub i64 %before, 1
  store i64 %after, ptr %memory, !tbaa !2
  %is_last = icmp eq i64 %after, 0
  br i1 %is_last, label %free, label %done
free:
  call void @NRT_MemInfo_call_dtor(ptr %memory)
  br label %done
done:
  ret void
}

!0 = !{!"seqsim"}
!1 = !{!"reference count", !0, i64 0}
!2 = !{!1, !1, i64 0}
"""


def count_references_plainly(module: Any) -> None:
    """Replaces a module's calls for Numba's counts."""
    counters = [each for each in module.functions if each.name in ("NRT_incref", "NRT_decref")]
    for function in counters:
        function.name = f"seqsim.{function.name}"
    if counters:
        plain = llvm.parse_assembly(_SOURCE)
        plain.triple, plain.data_layout = module.triple, module.data_layout
        module.link_in(plain)
