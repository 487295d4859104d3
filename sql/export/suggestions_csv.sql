-- One row a suggestion, with its evidence as one line of text.
select
    user_id,
    rank,
    tag,
    round(score::double, 6) as score,
    array_to_string(
        [
            printf('%s %s (%.3g)', part['source'], part['correspondence'], part['contribution'])
            for part in evidence
        ],
        '; '
    ) as evidence
from suggestions
