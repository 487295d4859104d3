-- One row an edge that is repeated, lacks an end, or leads back to its follower.
-- Grouping by a hash first spares a table of every pair of ids.
with suspects as (
    select hash(follower_id, followee_id) as edge
    from follows
    group by edge
    having count(*) > 1 or bool_or(coalesce(follower_id = followee_id, true))
)

select
    follows.follower_id,
    follows.followee_id,
    count(*) as times
from follows
semi join suspects on hash(follows.follower_id, follows.followee_id) = suspects.edge
group by follows.follower_id, follows.followee_id
having count(*) > 1 or coalesce(follows.follower_id = follows.followee_id, true)
