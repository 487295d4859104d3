-- One row a user. `words` is still the description's text, and is null if the dump gives none.
-- A profile's description beats one met in passing, and then the last one read wins.
select
    user_id,
    description as words
from staged_users
qualify
    row_number() over (
        partition by user_id order by description is null asc, secondary asc, position desc
    ) = 1
