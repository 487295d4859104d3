-- One row a suggestion, as a JSON object.
select to_json(suggestions)::text as json_line
from suggestions
