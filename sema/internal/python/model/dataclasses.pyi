from typing import _SpecialForm

InitVar: _SpecialForm
def replace[T](original: T, **changes) -> T: ...
