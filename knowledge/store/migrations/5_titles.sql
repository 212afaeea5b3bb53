-- Namesakes are sought by kind, so that thousands of threads called "Help" do not slow each other's import.
DROP INDEX threads_by_title;
CREATE INDEX threads_by_title ON threads (kind, title COLLATE NOCASE);
