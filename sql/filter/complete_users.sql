-- One row a tagged user with a complete profile. Those with enough tags are eligible.
create or replace temp table complete_users as
select
    user_id,
    tag_total > $user_tags_over as is_eligible
from profiles
where
    tag_total > 0
    and (has_description or not $needs_description)
    and (has_messages or not $needs_messages)
    and (has_follows or not $needs_follows)
