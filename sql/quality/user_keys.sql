-- One row an id in `users` that is empty or repeated.
select
    user_id,
    count(*) as times
from users
group by user_id
having count(*) > 1 or coalesce(user_id, '') = ''
