"""Text that must stay text in a page, an address and a spreadsheet."""

MARKUP_TAG = "<img src=x onerror=alert(1)> a/../b?c#d&e"
FORMULA_TAG = "=1+1"
AWKWARD_ID = "../<b>张 三</b>?#"
