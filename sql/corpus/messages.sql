-- One row a message.
select
    user_numbers.place as owner_place,
    messages.words
from messages
inner join user_numbers on messages.user_id = user_numbers.user_id
