"""The reader for your own CSV files and workbooks.

A file passes through these steps, which `table` joins:

1. `files` turns it into a `grid` of cells, through `text_file` or `workbook`.
2. `header` finds the header's rows, `headings` joins them, and `body` finds the data rows. The
   rules that they share are in `rows`. `alignment` checks that the cells were split rightly.
3. `naming` decides which column is which, from the words in `vocabulary`. `bases` adds a basis
   that is stated outside the headings.
4. `cells` and `ratios` turn text into numbers, and `scales` converts them to our units.
"""

from .messages import TableError
from .table import NOT_APPLICABLE, read_headings, read_table
from .vocabulary import OUR_NAMES, our_unit

__all__ = ["NOT_APPLICABLE", "OUR_NAMES", "TableError", "our_unit", "read_headings", "read_table"]
