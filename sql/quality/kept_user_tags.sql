-- One row a kept user who is listed twice, has too few tags, or has no kept tag.
with listed as (
    select
        user_id,
        count(*) as times
    from kept_users
    group by user_id
)

select
    listed.user_id,
    listed.times,
    count(tags.tag) as tag_total,
    count(kept_tags.tag) as kept_tag_total
from listed
left join tags on listed.user_id = tags.user_id
left join kept_tags on tags.tag = kept_tags.tag
group by listed.user_id, listed.times
having listed.times > 1 or tag_total <= $user_tags_over or kept_tag_total = 0 -- noqa: RF02
