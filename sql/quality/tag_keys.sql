-- One row a user's tag that is empty, repeated, or counted less than once.
select
    user_id,
    tag,
    count(*) as times,
    min(count) as lowest_count
from tags
group by user_id, tag
having count(*) > 1 or coalesce(tag, '') = '' or coalesce(min(count), 0) < 1
