-- One row: the sizes of the merged tables, and what merging left out.
select
    {
        'users': (select count(*) from users),
        'tags': (select count(*) from tags),
        'messages': (select count(*) from messages),
        'follows': (select count(*) from follows)
    } as tables,  -- noqa: RF04
    {
        'tags': (
            select count(dumped_tags.tag) from dumped_tags
            anti join dumped_users on dumped_tags.user_id = dumped_users.user_id
        ),
        'messages': (
            select count(*) from dumped_messages
            anti join dumped_users on dumped_messages.user_id = dumped_users.user_id
        )
    } as unknown_user_rows,
    (select count(distinct deleted.user_id) from dumped_deleted_users as deleted) as deleted_users,
    (
        select count(*) from dumped_follows as edges
        where edges.follower_id = edges.followee_id
    ) as self_follows
