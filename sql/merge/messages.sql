-- One row a distinct message of a known user, as the latest dump that holds it has it.
with later as (
    select
        user_id,
        message_key,
        dump
    from dumped_messages
    where dump > 0
)

select
    dumped_messages.user_id,
    dumped_messages.words
from dumped_messages
semi join users on dumped_messages.user_id = users.user_id
anti join later
    on
        dumped_messages.user_id = later.user_id
        and dumped_messages.message_key = later.message_key
        and dumped_messages.dump < later.dump
