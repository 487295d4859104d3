-- One line of JSON for each row of the batch.
-- sqlfluff:templater:placeholder:file:'sample.jsonl'
copy batch to $file (format json);
