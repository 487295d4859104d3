-- One row an edge between two different, undeleted users: each follower's latest list, and
-- the edges that lists of fans have shown since.
with later as not materialized (
    select
        follower_id,
        followee_id,
        listed,
        dump
    from dumped_follows
    where dump > 0
),

later_lists as (
    select
        follower_id,
        max(dump) as last_dump
    from later
    where listed
    group by follower_id
),

later_fans as (
    select
        follower_id,
        followee_id,
        dump
    from later
    where not listed
)

select
    edges.follower_id,
    edges.followee_id
from dumped_follows as edges
anti join later_lists
    on edges.follower_id = later_lists.follower_id and edges.dump < later_lists.last_dump
anti join later_fans
    on
        edges.follower_id = later_fans.follower_id
        and edges.followee_id = later_fans.followee_id
        and edges.dump < later_fans.dump
anti join dumped_deleted_users as followers on edges.follower_id = followers.user_id
anti join dumped_deleted_users as followees on edges.followee_id = followees.user_id
where edges.follower_id != edges.followee_id
