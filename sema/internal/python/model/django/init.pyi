# Django, as far as it tells which class a value has.
