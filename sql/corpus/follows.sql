-- One row a follow between crawled users. An account that was not crawled holds no evidence.
select
    followers.place as owner_place,
    followees.place as item_place,
    1::float as amount
from follows
inner join user_numbers as followers on follows.follower_id = followers.user_id
inner join user_numbers as followees on follows.followee_id = followees.user_id
