-- One row a table and reason, the commonest first, with the first row that it rejected.
select
    table_name as "table",
    reason,
    count(*) as "rows",
    min(file) as file,
    arg_min(line, (file, line)) as line
from rejected
group by table_name, reason
order by count(*) desc, table_name asc, reason asc
