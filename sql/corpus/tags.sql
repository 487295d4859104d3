-- One row for each tag of each user.
select
    user_numbers.place as owner_place,
    tag_numbers.place as item_place,
    tags.count::float as amount
from tags
inner join user_numbers on tags.user_id = user_numbers.user_id
inner join tag_numbers on tags.tag = tag_numbers.tag
