-- One row a line of JSON: the text at each pointer, or no list if the line is not valid.
-- An absent key gives null. null and NaN give '', like an empty cell, and take the slower way.
select
    try(
        case
            when contains(record, 'null') or contains(record, 'NaN')
                then list_transform(
                    json_extract(record, $pointers),
                    lambda cell: if(cell::varchar in ('null', 'NaN'), '', cell ->> '$')
                )
            else json_extract_string(record, $pointers)
        end
    ) as cells
from json_lines
