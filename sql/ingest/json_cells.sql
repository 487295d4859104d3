-- One row a line of JSON: the text at each pointer, or no list if the line is not valid.
-- An absent key gives null. JSON's null gives '', like an empty cell, and takes the slower way.
select
    try(
        case
            when contains(record, 'null')
                then list_transform(
                    json_extract(record, $pointers),
                    lambda cell: if(cell::varchar = 'null', '', json_extract_string(cell, '$'))
                )
            else json_extract_string(record, $pointers)
        end
    ) as cells
from json_lines
