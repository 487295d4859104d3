-- One row a tag, as a JSON object.
select to_json(hierarchy)::text as line
from hierarchy
