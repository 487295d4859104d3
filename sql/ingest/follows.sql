-- One row an edge. `listed` is false if it was only seen in the followee's list of fans.
select
    follower_id,
    followee_id,
    not bool_and(secondary) as listed
from staged_follows
group by follower_id, followee_id
