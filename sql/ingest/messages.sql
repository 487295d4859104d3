-- One row a distinct message, told by its user and its id, or by its text where it has no id.
-- `words` is still the text. Only keys are sorted, so the texts stream through.
with keyed as not materialized (
    select
        position,
        user_id,
        text,
        md5_number_lower(coalesce('id ' || message_id, 'text ' || trim(text))) as message_key
    from staged_messages
),

repeats as (
    select position
    from keyed
    qualify row_number() over (partition by user_id, message_key order by position desc) > 1
)

select
    keyed.user_id,
    keyed.message_key,
    keyed.text as words
from keyed
anti join repeats on keyed.position = repeats.position
