-- One row a user who is not in the crawl, or has more than one list of suggestions.
select
    suggestions.user_id,
    count(*) as lists,
    count(users.user_id) > 0 as is_crawled
from suggestions
left join users on suggestions.user_id = users.user_id
where suggestions.rank = 1
group by suggestions.user_id
having count(*) > 1 or count(users.user_id) = 0
