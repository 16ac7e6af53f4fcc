-- The stand-in's past. The tables with a 35-day retention hold 40 days: their clean-up is overdue.

-- A task every ten minutes or so. Queues are long in the morning, and nine days ago was a bad day.
WITH timed AS (
    SELECT number.*, datetime(now, printf('-%d seconds', 600 * n + 60 + a % 500)) AS submitted, today
    FROM number, clock WHERE n < 40 * 144
), task AS (
    SELECT *, 1 + b % iif(strftime('%H', submitted) IN ('08', '09'), 900, 40) AS queued, 5 + c % 600 AS ran,
           CASE WHEN c / 7 % 100 < iif(date(submitted) = date(today, '-9 days'), 35, 4) THEN 'FAILED'
                WHEN c / 7 % 100 = 99 THEN 'CANCELED'
                ELSE 'FINISHED' END AS state,
           '["DATASET_UPDATE", "DATASET_UPDATE", "ETL", "ETL", "EXPORT"]' ->> (a / 11 % 5) AS type
    FROM timed
)
INSERT INTO task_status
SELECT uuid, type, CASE type WHEN 'ETL' THEN df_id WHEN 'EXPORT' THEN pg_id ELSE ds_id END,
       name || CASE type WHEN 'ETL' THEN '加工' WHEN 'EXPORT' THEN '看板' ELSE '' END, owner, state,
       iif(state = 'FAILED', '["连接上游数据库超时", "内存不足", "字段类型不匹配"]' ->> (b % 3), NULL),
       submitted, datetime(submitted, printf('+%d seconds', queued)),
       datetime(submitted, printf('+%d seconds', queued + ran)), datetime(submitted, printf('+%d seconds', queued + ran))
FROM task JOIN topic_ids ON i = b / 13 % 18
ORDER BY submitted;

-- Those that would end in the future are still running, or still waiting. So is one from five hours ago.
UPDATE task_status SET task_state = 'PROCESSING', message = NULL, finished_time = NULL, utime = running_time
FROM clock
WHERE finished_time > now
   OR submit_time = (SELECT max(submit_time) FROM task_status WHERE submit_time < datetime(now, '-5 hours'));
UPDATE task_status SET task_state = 'CREATED', running_time = NULL, utime = submit_time
FROM clock WHERE running_time > now;

INSERT INTO resource_update_history (task_id, resource_id, state, submit_time, begin_time, end_time)
SELECT task_id, resource_id, task_state, submit_time, running_time, finished_time
FROM task_status WHERE task_type = 'DATASET_UPDATE' AND running_time IS NOT NULL ORDER BY submit_time;

INSERT INTO offline_task_history
SELECT task_id, u_id, resource_name || '.xlsx', task_state, submit_time FROM task_status WHERE task_type = 'EXPORT';

INSERT INTO data_flow_history
SELECT df_id, 10 - n / 18, json_set(definition, '$.keep_days', 365 - 30 * (1 + n / 18)), u_id,
       datetime(now, printf('-%d seconds', 43200 * n + 600 + a % 40000))
FROM number JOIN topic_ids ON i = n % 18 JOIN data_flow USING (df_id), clock WHERE n < 80;
UPDATE data_flow SET utime = (SELECT max(time) FROM data_flow_history h WHERE h.df_id = data_flow.df_id);

-- Nothing purges the next three, so they reach back to when the site was set up.
CREATE TEMP VIEW past_day AS
SELECT n AS age, date(today, printf('-%d days', n)) AS day, a, b FROM number, clock WHERE n BETWEEN 1 AND 200;

INSERT INTO sync_account_history (provider, state, accounts, begin_time, end_time, utime)
SELECT 'dingtalk', iif(a % 30 = 0, 'FAILED', 'FINISHED'), iif(a % 30 = 0, 0, 60), datetime(day, '+2 hours'),
       datetime(day, '+2 hours', printf('+%d seconds', 20 + b % 90)),
       datetime(day, '+2 hours', printf('+%d seconds', 20 + b % 90))
FROM past_day ORDER BY day;

WITH delivery AS (
    SELECT id, datetime(day, '+510 minutes') AS first, iif((d.a + o.a) % 25 = 0, 3, 1) AS attempts
    FROM past_day d, object o WHERE kind = 'schedule'
), sent AS (SELECT *, datetime(first, printf('+%d minutes', 5 * (attempts - 1))) AS last FROM delivery)
INSERT INTO schedule_log (sc_id, state, attempts, first_send_time, last_send_time, ctime, utime)
SELECT id, iif(attempts = 3, 'FAILED', 'SENT'), attempts, first, last, first, last FROM sent ORDER BY first;

INSERT INTO audit_log (u_id, action, resource_type, resource_id, detail, ctime)
SELECT owner, iif(c % 8 = 0, 'EXPORT', 'VIEW'), 'PAGE', pg_id, name || '看板',
       datetime(today, printf('-%d days', 1 + n / 10), printf('+%d seconds', 32400 + a % 36000)) AS ctime
FROM number JOIN topic_ids ON i = b % 18, clock WHERE n < 2000
UNION ALL SELECT modified_by, 'EDIT', 'CARD', cd_id, name, utime FROM card
ORDER BY ctime;

INSERT INTO baseline_send_log (ds_id, message, ctime, send_time)
SELECT ds_id, name || '未在 07:00 前更新完成', datetime(day, '+7 hours'),
       datetime(day, '+7 hours', printf('+%d seconds', 1 + b % 30))
FROM past_day JOIN topic_ids ON i = a % 18 WHERE age <= 104 ORDER BY day;
