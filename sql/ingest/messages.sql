-- One row a distinct message, told by its user and its id, or by its text where it has no id.
-- `words` is still the text. Only keys are sorted, so the texts stream through.
-- `hash` is quick, but the key that is stored must last from one version of DuckDB to the next.
with keyed as not materialized (
    select
        position,
        user_id,
        text,
        coalesce('id ' || message_id, 'text ' || text) as told_by
    from staged_messages
),

hashed as (
    select
        position,
        user_id,
        hash(told_by) as quick_key
    from keyed
),

repeats as (
    select position
    from hashed
    qualify row_number() over (partition by user_id, quick_key order by position desc) > 1
)

select
    keyed.user_id,
    keyed.text as words,
    md5_number_lower(keyed.told_by) as message_key
from keyed
anti join repeats on keyed.position = repeats.position
