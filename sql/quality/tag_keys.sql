-- One row a user's tag that is empty, repeated, or counted less than once.
-- Sorting hashes first spares a table of every pair of an id and a tag.
with pairs as not materialized (
    select
        hash(user_id, tag) as pair,
        coalesce(tag, '') = '' or coalesce(count, 0) < 1 as is_broken
    from tags
),

suspects as (
    select pair
    from pairs
    qualify is_broken or pair = lag(pair) over (order by pair)
)

select
    tags.user_id,
    tags.tag,
    count(*) as times,
    min(tags.count) as lowest_count
from tags
semi join suspects on hash(tags.user_id, tags.tag) = suspects.pair
group by tags.user_id, tags.tag
having count(*) > 1 or coalesce(tags.tag, '') = '' or coalesce(min(tags.count), 0) < 1
