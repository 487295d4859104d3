-- One row a tag or a message whose user is not in `users`.
select
    'tags' as table_name,
    tags.user_id
from tags
anti join users on tags.user_id = users.user_id
union all
select
    'messages' as table_name,
    messages.user_id
from messages
anti join users on messages.user_id = users.user_id
