-- One row a tag.
select
    tag,
    parent,
    depth,
    rank,
    users,
    round(entropy, 6) as entropy,
    round(information, 6) as information,
    round(learned, 6) as learned
from hierarchy
