-- Scratch tables for masters.sql and history.sql, which run in the same connection.

CREATE TEMP TABLE clock AS SELECT datetime('now', '+8 hours') AS now, date('now', '+8 hours') AS today;

-- For each n: three numbers that look random, and ids made of them. They are the same on every run.
CREATE TEMP TABLE number (n INTEGER PRIMARY KEY, a INT, b INT, c INT, id TEXT, uuid TEXT);
WITH RECURSIVE draw(n, a) AS (
    SELECT 0, 20240229
    UNION ALL
    SELECT n + 1, a * 48271 % 2147483647 FROM draw WHERE n < 9999
), three AS (SELECT n, a, a * 16807 % 2147483647 AS b, a * 69621 % 2147483647 AS c FROM draw)
INSERT INTO number
SELECT n, a, b, c, printf('%08x%08x%08x', a, b, c),
       printf('%08x-%04x-4%03x-8%03x-%08x%04x', c, b % 65536, b / 65536 % 4096, a % 4096, a, n)
FROM three;

-- Each kind of object takes its ids from its own range of numbers; i counts from 0 within the kind.
CREATE TEMP TABLE object AS
WITH kind(kind, first, count) AS (VALUES
    ('user', 0, 60), ('group', 100, 6), ('role', 110, 3), ('permission', 120, 6), ('directory', 130, 7),
    ('dataset', 200, 18), ('page', 300, 18), ('card', 400, 72), ('flow', 500, 18), ('schedule', 600, 6),
    ('field', 700, 90))
SELECT kind, n - first AS i, id, a, b,
       datetime(today, printf('-%d days', 200 + a % 100), printf('+%d seconds', 32400 + b % 32400)) AS ctime,
       datetime(today, printf('-%d days', 45 + b % 120), printf('+%d seconds', 32400 + c % 32400)) AS utime
FROM kind JOIN number ON n >= first AND n < first + count, clock;
CREATE INDEX temp.object_by_kind ON object (kind, i);
