-- One row a known user and tag, from the latest dump that gives the user's tags.
copy (
    with latest as (
        select
            user_id,
            max(dump) as dump
        from dumped_tags
        semi join users using (user_id)
        group by user_id
    )

    select
        user_id,
        tag,
        spelling,
        count
    from dumped_tags
    semi join latest using (user_id, dump)
    where tag is not null
) to $file (format parquet)
