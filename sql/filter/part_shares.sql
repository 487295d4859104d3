-- One row: the share of tagged users who have each part of a profile.
select
    coalesce(avg(has_description::int), 0) as description,
    coalesce(avg(has_messages::int), 0) as messages,
    coalesce(avg(has_follows::int), 0) as follows
from profiles
where tag_total > 0
