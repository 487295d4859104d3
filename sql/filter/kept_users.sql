-- One row an eligible user who has a kept tag.
create or replace temp table kept_users as
select distinct tags.user_id
from tags
inner join complete_users on tags.user_id = complete_users.user_id
inner join tag_totals on tags.tag = tag_totals.tag
where complete_users.is_eligible and tag_totals.is_kept
order by tags.user_id
