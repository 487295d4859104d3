-- One row a kept tag, with its users among the kept ones and in the whole crawl.
select
    tag,
    shown_as as name,
    users,
    crawl_users
from tag_totals
where is_kept
order by tag
