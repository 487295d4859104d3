-- One row a suggestion that does not carry on from the row before it in the file.
with steps as (
    select
        user_id,
        rank,
        score,
        lag(user_id) over () as last_user_id,
        lag(rank) over () as last_rank,
        lag(score) over () as last_score
    from suggestions
)

select
    user_id,
    rank,
    score
from steps
where not coalesce(
    rank = 1 or (user_id = last_user_id and rank = last_rank + 1 and score <= last_score), false
) or rank > $top
