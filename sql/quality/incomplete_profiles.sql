-- One row a required part of a profile that a kept user lacks.
select
    kept_users.user_id,
    'description' as lacks
from kept_users
anti join users on kept_users.user_id = users.user_id and users.words <> ''
where $needs_description -- noqa: RF02
union all
select
    kept_users.user_id,
    'messages' as lacks
from kept_users
anti join messages on kept_users.user_id = messages.user_id and messages.words <> ''
where $needs_messages -- noqa: RF02
union all
select
    kept_users.user_id,
    'follows' as lacks
from kept_users
anti join follows on kept_users.user_id = follows.follower_id
where $needs_follows -- noqa: RF02
