-- One row a deleted user.
select distinct user_id from staged_deleted_users
