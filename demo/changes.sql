-- What happens at the stand-in site between the demo's two syncs.

CREATE TEMP TABLE clock AS SELECT datetime('now', '+8 hours') AS now;

-- The running tasks finish, one of them five hours after it was submitted, and new ones arrive.
UPDATE task_status SET task_state = 'FINISHED', finished_time = now, utime = now
FROM clock WHERE task_state = 'PROCESSING';
UPDATE resource_update_history SET state = 'FINISHED', end_time = now FROM clock WHERE state = 'PROCESSING';
UPDATE offline_task_history SET state = 'FINISHED' WHERE state = 'PROCESSING';
INSERT INTO task_status (task_id, task_type, resource_id, resource_name, u_id, task_state, submit_time, utime)
SELECT substr(ds_id, 1, 8) || '-0000-4000-8000-' || substr(ds_id, 13), 'DATASET_UPDATE', ds_id, name, u_id,
       'CREATED', now, now
FROM data_source, clock WHERE name IN ('销售订单', '门店业绩', '库存周转');

-- A colleague changes what a card measures.
UPDATE card
SET definition = json_set(definition, '$.measure.aggregate', 'AVG', '$.filters', json_array('区域 <> 华南')),
    modified_by = (SELECT u_id FROM user WHERE login_id = 'u006'), utime = now
FROM clock WHERE name = '销售订单趋势';
INSERT INTO audit_log (u_id, action, resource_type, resource_id, detail, ctime)
SELECT modified_by, 'EDIT', 'CARD', cd_id, name, utime FROM card WHERE name = '销售订单趋势';

-- One card goes into the recycle bin, and another is removed for good.
UPDATE card SET is_del = 1, utime = now FROM clock WHERE name = '广告投放明细';
DELETE FROM page_card_rel WHERE cd_id = (SELECT cd_id FROM card WHERE name = '招聘进度类别占比');
DELETE FROM card WHERE name = '招聘进度类别占比';

-- One person joins, one leaves, and one moves from finance to marketing.
INSERT INTO user
SELECT '5eed00000000000000000060', 'demo', 'u060', '孙一诺', 'u060@example.com', role_id, 'not-a-real-hash', 0, now, now
FROM role, clock WHERE name = '只读用户';
UPDATE user SET is_del = 1, utime = now FROM clock WHERE login_id = 'u024';
DELETE FROM user_group_rel WHERE u_id IN (SELECT u_id FROM user WHERE login_id IN ('u019', 'u024'));
INSERT INTO user_group_rel
SELECT ug_id, u_id, now FROM user u, user_group g, clock
WHERE (u.login_id, g.name) IN (VALUES ('u019', '市场部'), ('u060', '销售部'));

-- Finance loses sight of the payroll dataset, and marketing gains the orders. Neither leaves a stamp.
DELETE FROM resource_role_rel
WHERE resource_id = (SELECT ds_id FROM data_source WHERE name = '薪酬成本')
  AND subject_id = (SELECT ug_id FROM user_group WHERE name = '财务部');
INSERT INTO resource_role_rel
SELECT 'DATASET', ds_id, 'GROUP', ug_id, 'VIEWER' FROM data_source d, user_group g
WHERE d.name = '销售订单' AND g.name = '市场部';

-- The clean-up job runs.
DELETE FROM task_status WHERE submit_time < (SELECT datetime(now, '-35 days') FROM clock);
DELETE FROM resource_update_history WHERE submit_time < (SELECT datetime(now, '-35 days') FROM clock);
DELETE FROM offline_task_history WHERE submit_time < (SELECT datetime(now, '-35 days') FROM clock);
DELETE FROM data_flow_history WHERE time < (SELECT datetime(now, '-35 days') FROM clock);
DELETE FROM baseline_send_log WHERE ctime < (SELECT datetime(now, '-100 days') FROM clock);
