-- One row a suggestion whose score is no probability.
select
    user_id,
    tag,
    score
from suggestions
where not coalesce(score between 0 and 1, false)
