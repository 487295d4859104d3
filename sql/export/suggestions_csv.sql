-- One row a suggestion, with its evidence as one line of text.
select
    user_id,
    rank,
    tag,
    round(score::double, 6) as score,
    array_to_string(
        list_transform(
            evidence,
            lambda part: printf('%s %s (%.3g)', part.source, part.correspondence, part.contribution)
        ),
        '; '
    ) as evidence
from suggestions
