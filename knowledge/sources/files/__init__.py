"""Archives that are read from disk: one module for each format. To add one:

1. Write a module that yields a `Thread` or a `Skipped` for each record. Run each record through `records.guarded`, so
   that a broken one costs only itself. Make bodies with `markup.to_draft` and `quotes.drop_quotes`.
2. If a thread is spread over several records, subclass `Gatherer`, keep them in its spools and join them in `finish`.
3. Recognise the format in `json_records.py` by a record's fields, or else in `detecting.py` by the file's start.
4. Put a small sample in tests/knowledge/sources/files/samples/. Every sample there is tested in each encoding, packed,
   damaged, imported twice, and exported and read back.
"""
