-- One row a table and reason, the commonest first, with the first row that it rejected.
select
    table_name,
    reason,
    count(*) as row_count,
    min(file) as first_file,
    arg_min(line, (file, line)) as first_line
from rejected
group by table_name, reason
order by row_count desc, table_name asc, reason asc
