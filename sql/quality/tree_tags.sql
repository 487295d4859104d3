-- One row a tag that is kept or in the tree, with how often it is each.
with mentions as (
    select
        name as tag,
        true as is_kept
    from kept_tags
    union all
    select
        tag,
        false as is_kept
    from hierarchy
)

select
    tag,
    count(*) filter (where is_kept) as times_kept,
    count(*) filter (where not is_kept) as times_in_tree
from mentions
group by tag
order by tag
