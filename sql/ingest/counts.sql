-- One row a table: how many sound rows were read, and how many of those were kept.
-- Users met in passing, as in posts and edges, count once, and only if they have no profile.
with user_rows as (
    select greatest(count(*) filter (where not secondary), 1) as copies
    from staged_users
    group by user_id
)

select
    'users' as table_name,
    (select coalesce(sum(user_rows.copies), 0) from user_rows) as sound,
    (select count(*) from users) as kept
union all
select
    'tags' as table_name,
    (select count(staged_tags.tag) from staged_tags) as sound,
    (select count(tags.tag) from tags) as kept
union all
select
    'messages' as table_name,
    (select count(*) from staged_messages) as sound,
    (select count(*) from messages) as kept
union all
select
    'follows' as table_name,
    (select count(*) from staged_follows) as sound,
    (select count(*) from follows) as kept
union all
select
    'deleted_users' as table_name,
    (select count(*) from staged_deleted_users) as sound,
    (select count(*) from deleted_users) as kept
