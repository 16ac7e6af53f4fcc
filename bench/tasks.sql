-- The benchmark's table, for MariaDB: @rows invented tasks of about 330 bytes, spread over the 35 days up to an hour
-- ago. Their ids are random, so the order of the key says nothing about time.
CREATE TABLE task_status (
    task_id VARCHAR(36) NOT NULL PRIMARY KEY, dom_id VARCHAR(32) NOT NULL, u_id VARCHAR(32) NOT NULL,
    task_type VARCHAR(32) NOT NULL, task_state VARCHAR(16) NOT NULL, object_name VARCHAR(128), task_param TEXT,
    row_count BIGINT, submit_time DATETIME NOT NULL, running_time DATETIME, finished_time DATETIME,
    utime DATETIME NOT NULL
) CHARACTER SET utf8mb4;

SET @newest = NOW() - INTERVAL 1 HOUR, @span = 35 * 86400;
INSERT INTO task_status
SELECT CONCAT_WS('-', LEFT(hash, 8), MID(hash, 9, 4), MID(hash, 13, 4), MID(hash, 17, 4), RIGHT(hash, 12)),
       'tenant',
       RIGHT(MD5(seq % 800), 24),
       ELT(seq % 3 + 1, 'DATASET_UPDATE', 'DATA_FLOW_RUN', 'PAGE_EXPORT'),
       IF(seq % 41 > 0, 'FINISHED', 'FAILED'),
       CONCAT('区域库存周报-', seq % 1500),
       JSON_OBJECT('page', RIGHT(MD5(seq % 1500), 24), 'try', seq % 4, 'request', SHA1(hash)),
       IF(seq % 41 > 0, CRC32(hash) % 5000000, NULL),
       submitted,
       submitted + INTERVAL 1 SECOND,
       submitted + INTERVAL 2 + seq % 80 SECOND,
       submitted + INTERVAL 2 + seq % 80 SECOND
FROM (SELECT seq, MD5(CONCAT('task', seq)) AS hash, @newest - INTERVAL seq * @span DIV @rows SECOND AS submitted
      FROM seq_1_to_1000000000 WHERE seq <= @rows) AS numbered
ORDER BY hash;

ALTER TABLE task_status ADD KEY (submit_time), ADD KEY (running_time), ADD KEY (finished_time), ADD KEY (utime);
ANALYZE TABLE task_status;
