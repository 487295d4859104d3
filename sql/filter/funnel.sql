-- One row: what is left after each step of the filter.
select
    (select count(*) from profiles) as users,
    (
        select count(*) from profiles
        where profiles.tag_total > 0
    ) as tagged_users,
    (select count(*) from complete_users) as complete_users,
    (
        select count(*) from complete_users
        where complete_users.is_eligible
    ) as eligible_users,
    (select count(*) from kept_users) as kept_users,
    count(*) as tags,
    count(*) filter (where tag_totals.is_kept) as kept_tags,
    coalesce(sum(tag_totals.users) filter (where tag_totals.is_kept) / sum(tag_totals.users), 0)
        as coverage
from tag_totals
