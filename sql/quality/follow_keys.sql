-- One row an edge that is repeated, lacks an end, or leads back to its follower.
-- Sorting hashes first spares a table of every pair of ids.
with edges as not materialized (
    select
        hash(follower_id, followee_id) as edge,
        coalesce(follower_id = followee_id, true) as is_broken
    from follows
),

suspects as (
    select edge
    from edges
    qualify is_broken or edge = lag(edge) over (order by edge)
)

select
    follows.follower_id,
    follows.followee_id,
    count(*) as times
from follows
semi join suspects on hash(follows.follower_id, follows.followee_id) = suspects.edge
group by follows.follower_id, follows.followee_id
having count(*) > 1 or coalesce(follows.follower_id = follows.followee_id, true)
