-- One row an undeleted user, with the words of the latest dump that gives a description.
select
    dumped.user_id,
    coalesce(dumped.words, '') as words
from dumped_users as dumped
anti join dumped_deleted_users as deleted on dumped.user_id = deleted.user_id
qualify
    row_number() over (
        partition by dumped.user_id order by dumped.words is null asc, dumped.dump desc
    ) = 1
