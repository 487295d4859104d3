-- One row a user, with their description's words.
select
    user_numbers.place as owner_place,
    users.words
from users
inner join user_numbers on users.user_id = user_numbers.user_id
