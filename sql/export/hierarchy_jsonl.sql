-- One row a tag, as a JSON object.
select to_json(hierarchy)::text as json_line
from hierarchy
