-- One row a tag that is suggested to a user twice, or that the user has already.
-- Grouping by a hash first spares a table of every pair of an id and a tag.
with pairs as not materialized (
    select
        user_id,
        tag,
        false as is_owned
    from suggestions
    union all
    select
        tags.user_id,
        kept_tags.name as tag,
        true as is_owned
    from tags
    inner join kept_tags on tags.tag = kept_tags.tag
),

suspects as (
    select hash(user_id, tag) as pair
    from pairs
    group by pair
    having count(*) > 1
)

select
    pairs.user_id,
    pairs.tag,
    count(*) filter (where not pairs.is_owned) as times_suggested,
    bool_or(pairs.is_owned) as is_owned
from pairs
semi join suspects on hash(pairs.user_id, pairs.tag) = suspects.pair
group by pairs.user_id, pairs.tag
having count(*) > 1
