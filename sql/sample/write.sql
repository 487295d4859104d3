-- One line of JSON for each row of the batch.
copy batch to $file (format json);
