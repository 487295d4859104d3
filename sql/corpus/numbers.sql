-- Three tables, of one row a user, a tag and a word, numbered from 0 in sorted order.
create temp table user_numbers as
select
    profiles.user_id,
    (row_number() over (order by profiles.user_id) - 1)::int as place,
    coalesce(complete_users.is_eligible, false) as is_eligible
from profiles
left join complete_users on profiles.user_id = complete_users.user_id
order by place;

create temp table tag_numbers as
select
    tag,
    shown_as,
    (row_number() over (order by tag) - 1)::int as place
from tag_totals
order by place;

-- A word that no eligible user wrote carries no weight, so it gets no number.
create temp table word_numbers as
with texts as (
    select
        user_id,
        words
    from users
    union all
    select
        user_id,
        words
    from messages
),

written as (
    select distinct unnest(string_split(texts.words, ' ')) as word
    from texts
    inner join user_numbers on texts.user_id = user_numbers.user_id
    where user_numbers.is_eligible and texts.words <> ''
)

select
    word,
    (row_number() over (order by word) - 1)::int as place
from written
order by place;
