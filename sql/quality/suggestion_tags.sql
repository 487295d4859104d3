-- One row a suggested tag that was not kept, or is blocked.
with suggested as (
    select
        tag,
        count(*) as times
    from suggestions
    group by tag
)

select
    suggested.tag,
    suggested.times
from suggested
left join kept_tags on suggested.tag = kept_tags.name
where kept_tags.tag is null or list_contains($blocked::varchar[], kept_tags.tag) -- noqa: RF02
