-- One row a rejected row. Its content stays in the dump.
select
    table_name,
    file,
    line,
    reason
from staged_rejected
order by file, line, reason
