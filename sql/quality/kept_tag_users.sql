-- One row a kept tag, with its users counted again from the merged table.
select
    kept_tags.tag,
    count(tags.user_id) as crawl_users,
    count(kept_users.user_id) as kept_users
from kept_tags
left join tags on kept_tags.tag = tags.tag
left join kept_users on tags.user_id = kept_users.user_id
group by kept_tags.tag
order by kept_tags.tag
