-- One row an undeleted user, with the words of the latest dump that gives a description.
copy (
    select
        user_id,
        coalesce(words, '') as words
    from dumped_users
    anti join dumped_deleted_users using (user_id)
    qualify row_number() over (partition by user_id order by dumped_users.words is null asc, dump desc) = 1
) to $file (format parquet)
