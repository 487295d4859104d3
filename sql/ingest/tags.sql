-- One row a user and tag. A null tag says that the dump gives the user's tags, maybe as none.
-- Of a user's `tags` cells, the last one read counts.
with last_sets as (
    select
        user_id,
        max(position) as last_position
    from staged_tags
    where whole_set
    group by user_id
)

select
    staged_tags.user_id,
    staged_tags.tag,
    min(staged_tags.spelling) as spelling,
    max(staged_tags.count) as count
from staged_tags
left join last_sets on staged_tags.user_id = last_sets.user_id
where not staged_tags.whole_set or staged_tags.position = last_sets.last_position
group by staged_tags.user_id, staged_tags.tag
