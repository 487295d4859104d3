-- One row a user: which parts of a profile they have, and how many tags.
create or replace temp table profiles as
with tag_totals as (
    select
        user_id,
        count(*) as tag_total
    from tags
    group by user_id
)

select
    users.user_id,
    coalesce(tag_totals.tag_total, 0) as tag_total,
    users.words <> '' as has_description,
    users.user_id in (
        select messages.user_id from messages
        where messages.words <> ''
    ) as has_messages,
    users.user_id in (select follows.follower_id from follows) as has_follows
from users
left join tag_totals on users.user_id = tag_totals.user_id
