-- One row each time a user's description uses a word.
with used as (
    select
        user_numbers.place,
        unnest(string_split(users.words, ' ')) as word
    from users
    inner join user_numbers on users.user_id = user_numbers.user_id
)

select
    used.place as owner_place,
    word_numbers.place as item_place,
    1::float as amount
from used
inner join word_numbers on used.word = word_numbers.word
