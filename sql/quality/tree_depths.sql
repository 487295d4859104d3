-- One row a tag of the tree, with how far below its parent it lies: null if that is missing.
-- Depths cannot rise by one all the way round a cycle, so this finds those too.
select
    children.tag,
    children.parent,
    children.depth,
    children.depth - if(children.parent is null, 0, parents.depth) as gap
from hierarchy as children
left join hierarchy as parents on children.parent = parents.tag
order by children.tag
