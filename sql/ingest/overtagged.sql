-- One row, or none: the first user with more tags than the limit.
select
    user_id,
    count(tag) as tag_count
from tags
group by user_id
having tag_count > $most
order by user_id
limit 1
