-- One row for each of the commonest tags that an eligible user has.
select crawl_users
from tag_totals
where users > 0
order by crawl_users desc
limit 100
