-- One row a known user and tag, from the latest.last_dump that gives the user's tags.
with latest as (
    select
        dumped.user_id,
        max(dumped.dump) as last_dump
    from dumped_tags as dumped
    semi join users on dumped.user_id = users.user_id
    group by dumped.user_id
)

select
    dumped.user_id,
    dumped.tag,
    dumped.spelling,
    dumped.count
from dumped_tags as dumped
semi join latest on dumped.user_id = latest.user_id and dumped.dump = latest.last_dump
where dumped.tag is not null
