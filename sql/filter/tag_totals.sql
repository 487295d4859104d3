-- One row a tag. The threshold counts the whole crawl, and an eligible user must have the tag.
create or replace temp table tag_totals as
with spellings as (
    select
        tags.tag,
        tags.spelling,
        count(*) as crawl_users,
        count(*) filter (where complete_users.is_eligible) as users
    from tags
    left join complete_users on tags.user_id = complete_users.user_id
    group by tags.tag, tags.spelling
),

totals as (
    select
        tag,
        first(spelling order by crawl_users desc, spelling asc) as shown_as,
        sum(crawl_users)::bigint as crawl_users,
        sum(users)::bigint as users
    from spellings
    group by tag
)

select
    tag,
    shown_as,
    crawl_users,
    users,
    crawl_users > $tag_count_over and users > 0 as is_kept
from totals
