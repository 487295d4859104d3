-- One row for each distinct word of each message.
with used as (
    select
        user_numbers.place,
        unnest(list_distinct(string_split(messages.words, ' '))) as word
    from messages
    inner join user_numbers on messages.user_id = user_numbers.user_id
)

select
    used.place as owner_place,
    word_numbers.place as item_place,
    1::float as amount
from used
inner join word_numbers on used.word = word_numbers.word
