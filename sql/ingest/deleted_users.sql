-- One row a deleted user.
copy (select distinct user_id from staged_deleted_users) to $file (format parquet)
